import JSZip from 'jszip';
import { type Bytes, joinBytes } from '../../capture/exchange';
import { gunzip } from '../../store/bodies';
import { gzip } from '../../store/pack';
import type { Body } from '../../store/records';
import { asLocal } from '../../text/local-time';
import type { FileSink } from '../format';
import { free } from '../free';
import { endRecords, relocate } from './directory';
import { readyEntry } from './ready-entry';

const FILES_IN_A_BATCH = 500;
const BYTES_IN_A_BATCH = 4 * 1024 * 1024;

/**
 * Streams a ZIP of any size. JSZip holds an archive in memory and is silently wrong past 65,535
 * entries or 4 GiB, so it writes small batches, which are joined under one directory.
 */
export class ZipWriter {
  #batch = new JSZip();
  #contents: Bytes[] = [];
  #batchBytes = 0;
  #writing: Promise<void> = Promise.resolve();
  /** Compressed, as it is held to the end. */
  readonly #directory: Bytes[] = [];
  #count = 0;
  #offset = 0;

  constructor(private readonly sink: FileSink) {}

  /**
   * A compressed body is deflated in the archive as it stands, and any other is stored. Its bytes
   * are freed once they are written. No path may come twice.
   */
  async add(path: string, body: Pick<Body, 'data' | 'compressed'>, time: number): Promise<void> {
    const { hollow, content } = await readyEntry(body);
    this.#batch.file(path, hollow, {
      binary: true,
      compression: body.compressed ? 'DEFLATE' : 'STORE',
      createFolders: false,
      // ZIP keeps local time, and JSZip writes a date's UTC fields.
      date: asLocal(time),
      unixPermissions: 0o100644,
    });
    this.#batchBytes += body.data.length;
    this.#count++;
    if (this.#contents.push(content) >= FILES_IN_A_BATCH || this.#batchBytes >= BYTES_IN_A_BATCH) {
      await this.#flush();
    }
  }

  async close(): Promise<void> {
    await this.#flush();
    await this.#writing;
    let size = 0;
    for (const compressed of this.#directory) {
      const part = await gunzip(compressed);
      size += part.length;
      await this.sink.write(part);
    }
    await this.sink.write(endRecords(this.#count, this.#offset, size));
    await this.sink.close();
  }

  async #flush(): Promise<void> {
    // As UNIX, because unzip takes the names in a DOS archive for code page 437.
    const archive = await this.#batch.generateAsync({ type: 'uint8array', platform: 'UNIX' });
    this.#batch = new JSZip();
    this.#batchBytes = 0;
    const { headers, directory } = relocate(archive as Bytes, this.#offset);
    const contents = this.#contents.splice(0);
    if (headers.length !== contents.length) throw new Error('Two files were given one path.');
    const files = joinBytes(headers.flatMap((header, at) => [header, contents[at] as Bytes]));
    contents.forEach(free);
    this.#directory.push(await gzip(directory));
    this.#offset += files.length;
    // The disk works while the next batch is made. A failure is thrown when that one is ready.
    await this.#writing;
    this.#writing = this.sink.write(files).then(() => free(files));
    this.#writing.catch(() => {});
  }
}
