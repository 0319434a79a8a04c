import { getSurt } from 'warcio';
import type { Bytes } from '../../capture/exchange';
import { sha256 } from '../../store/bodies';
import { gzip } from '../../store/pack';
import { ByteList } from '../byte-list';
import type { Indexed } from './record';
import { SortedLines } from './sorted-lines';

const LINES_IN_A_BLOCK = 1024;
export const CDX_NAME = 'index.cdx.gz';

/** A sorted CDXJ index in compressed blocks, so that replay loads only those that it needs. */
export class CdxIndex {
  readonly #lines = new SortedLines();

  add(record: Indexed, place: { filename: string; offset: number; length: number }): Promise<void> {
    const { url, lookupUrl = url, time, mime, status, hash, method, requestBody } = record;
    const timestamp = new Date(time).toISOString().replace(/\D/g, '').slice(0, 14);
    const fields = JSON.stringify({
      url,
      mime,
      status: String(status),
      digest: `sha256:${hash}`,
      length: String(place.length),
      offset: String(place.offset),
      filename: place.filename,
      method,
      requestBody,
    });
    // Keys are ASCII, so the order of strings is the order of bytes. Joining makes one flat string.
    return this.#lines.add([getSurt(lookupUrl), timestamp, fields].join(' '));
  }

  /** The blocks, and the list of them with each one's first key. */
  async finish(): Promise<{ cdx: Bytes; idx: Bytes }> {
    const lines: string[] = [];
    const cdx = new ByteList();
    const idx = new ByteList();
    idx.addLine(`!meta 0 ${JSON.stringify({ format: 'cdxj-gzip-1.0', filename: CDX_NAME })}`);
    const closeBlock = async () => {
      const text = `${lines.splice(0).join('\n')}\n`;
      const bytes = new TextEncoder().encode(text);
      const block = await gzip(bytes);
      const digest = `sha256:${await sha256(block)}`;
      const place = { offset: cdx.size, length: block.length, digest, filename: CDX_NAME };
      idx.addLine([...text.split(' ', 2), JSON.stringify(place)].join(' '));
      cdx.add(block);
    };
    for await (const line of this.#lines.take()) {
      if (lines.push(line) === LINES_IN_A_BLOCK) await closeBlock();
    }
    if (lines.length > 0) await closeBlock();
    return { cdx: cdx.take(), idx: idx.take() };
  }
}
