import type { Bytes } from '../capture/exchange';

const CHARACTERS_IN_A_CHUNK = 256 * 1024;
const encoder = new TextEncoder();

/** Gathers a file piece by piece. Text is held as bytes, which take far less room than strings. */
export class ByteList {
  #chunks: Uint8Array[] = [];
  #text = '';
  #size = 0;

  get size(): number {
    this.#encodeText();
    return this.#size;
  }

  add(bytes: Uint8Array): void {
    this.#encodeText();
    this.#chunks.push(bytes);
    this.#size += bytes.length;
  }

  addLine(line: string): void {
    this.#text += `${line}\n`;
    if (this.#text.length > CHARACTERS_IN_A_CHUNK) this.#encodeText();
  }

  /** Everything so far, in one piece. The list is empty afterwards. */
  take(): Bytes {
    const whole = new Uint8Array(this.size);
    let offset = 0;
    for (const chunk of this.#chunks) {
      whole.set(chunk, offset);
      offset += chunk.length;
    }
    this.#chunks = [];
    this.#size = 0;
    return whole;
  }

  #encodeText(): void {
    if (!this.#text) return;
    const bytes = encoder.encode(this.#text);
    this.#text = '';
    this.add(bytes);
  }
}
