import type { Bytes } from '../capture/exchange';
import { ByteList } from './byte-list';
import { free } from './free';

const LINES_AT_ONCE = 1000;

/** Gathers a long text file, and holds it only in compressed form. */
export class GzipLines {
  readonly #stream = new CompressionStream('gzip');
  readonly #writer = this.#stream.writable.getWriter();
  readonly #output = new Response(this.#stream.readable).arrayBuffer();
  readonly #pending = new ByteList();
  #count = 0;

  async add(line: string): Promise<void> {
    this.#pending.addLine(line);
    if (++this.#count % LINES_AT_ONCE === 0) await this.#compress();
  }

  async finish(): Promise<Bytes> {
    await this.#compress();
    await this.#writer.close();
    return new Uint8Array(await this.#output);
  }

  async #compress(): Promise<void> {
    const bytes = this.#pending.take();
    await this.#writer.write(bytes);
    free(bytes);
  }
}
