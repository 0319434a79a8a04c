import type { Bytes } from '../capture/exchange';

const LINES_AT_ONCE = 1000;

/** Gathers a long text file, and holds it only in compressed form. */
export class GzipLines {
  readonly #stream = new CompressionStream('gzip');
  readonly #writer = this.#stream.writable.getWriter();
  readonly #output = new Response(this.#stream.readable).arrayBuffer();
  readonly #pending: string[] = [];

  async add(line: string): Promise<void> {
    if (this.#pending.push(`${line}\n`) === LINES_AT_ONCE) await this.#compress();
  }

  async finish(): Promise<Bytes> {
    await this.#compress();
    await this.#writer.close();
    return new Uint8Array(await this.#output);
  }

  async #compress(): Promise<void> {
    await this.#writer.write(new TextEncoder().encode(this.#pending.splice(0).join('')));
  }
}
