import { type Bytes, joinBytes } from '../capture/exchange';
import { free } from './free';

const CHARACTERS_IN_A_CHUNK = 256 * 1024;
const encoder = new TextEncoder();

/** Gathers a file piece by piece. Text is held as bytes, which take far less room than strings. */
export class ByteList {
  #chunks: Bytes[] = [];
  #text = '';
  #size = 0;

  get size(): number {
    this.#encodeText();
    return this.#size;
  }

  add(bytes: Bytes): void {
    this.#encodeText();
    this.#chunks.push(bytes);
    this.#size += bytes.length;
  }

  addLine(line: string): void {
    this.#text += `${line}\n`;
    if (this.#text.length > CHARACTERS_IN_A_CHUNK) this.#encodeText();
  }

  /** Everything so far, in one piece. The list is empty afterwards, and what it was given is freed. */
  take(): Bytes {
    this.#encodeText();
    const whole = joinBytes(this.#chunks);
    this.#chunks.forEach(free);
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
