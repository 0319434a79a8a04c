import { WARCRecord, type WARCRecordOpts, WARCSerializer } from 'warcio';
import type { Bytes } from '../../capture/exchange';
import { sha256 } from '../../store/bodies';
import type { Hash, Run } from '../../store/records';
import { ByteList } from '../byte-list';
import { gzip, gzipStored } from './gzip-member';

/** What an index says of a record, apart from where it stands. */
export interface Indexed {
  url: string;
  time: number;
  mime: string;
  status: number;
  hash: Hash;
  method?: string;
  /** The request's body, as replay tools add it to the query. */
  requestBody?: string;
  /** The URL to look it up by, when that is not `url`. */
  lookupUrl?: string;
}

/** One record as a gzip member of its own, so that it can be read by its offset. */
export interface Member {
  bytes: Bytes;
  indexed?: Indexed;
}

export interface Payload {
  bytes: Bytes;
  hash: Hash;
  compresses: boolean;
}

const SMALLEST_WORTH_COMPRESSING = 2048;
const encoder = new TextEncoder();

export function recordId(): string {
  return `<urn:uuid:${crypto.randomUUID()}>`;
}

export async function payloadOf(bytes: Bytes, compresses = true): Promise<Payload> {
  return { bytes, hash: await sha256(bytes), compresses };
}

export async function serializeRecord(
  options: WARCRecordOpts & { time: number; warcHeaders?: Record<string, string> },
  payload: Payload,
): Promise<Bytes> {
  const date = new Date(options.time).toISOString();
  // The library's own source of IDs looks for `window`, which a service worker lacks.
  const warcHeaders = { 'WARC-Record-ID': recordId(), ...options.warcHeaders };
  const fields = { ...options, date, warcHeaders, warcVersion: 'WARC/1.1' } as const;
  const record = WARCRecord.create(fields, [payload.bytes]);
  let blockHash = payload.hash;
  if (record.httpHeaders) {
    const block = new ByteList();
    block.add(encoder.encode(`${record.httpHeaders}\r\n`));
    block.add(payload.bytes);
    blockHash = await sha256(block.take());
  }
  // Given both digests, warcio does not hash again with its far slower WebAssembly.
  record.warcHeaders.headers.set('WARC-Block-Digest', `sha256:${blockHash}`);
  if (options.type !== 'warcinfo') {
    record.warcHeaders.headers.set('WARC-Payload-Digest', `sha256:${payload.hash}`);
  }
  const bytes = (await WARCSerializer.serialize(record)) as Bytes;
  const pays = payload.compresses && bytes.length >= SMALLEST_WORTH_COMPRESSING;
  return pays ? gzip(bytes) : gzipStored(bytes);
}

/** The record that opens each WARC file. */
export async function warcInfo(run: Run, filename: string): Promise<Bytes> {
  const fields = {
    software: `Dragline ${run.draglineVersion}`,
    format: 'WARC File Format 1.1',
    isPartOf: run.name,
    browser: run.browserVersion,
  };
  const text = Object.entries(fields)
    .map(([name, value]) => `${name}: ${value.replace(/\p{Cc}+/gu, ' ')}\r\n`)
    .join('');
  const payload = await payloadOf(encoder.encode(text));
  return serializeRecord({ type: 'warcinfo', filename, time: Date.now() }, payload);
}

/** A record of something that no server sent. */
export async function resourceRecord(
  { url, time, type }: { url: string; time: number; type: string },
  payload: Payload,
): Promise<Member> {
  const warcHeaders = { 'Content-Type': type };
  return {
    bytes: await serializeRecord({ type: 'resource', url, time, warcHeaders }, payload),
    indexed: { url, time, mime: type.split(';')[0] as string, status: 200, hash: payload.hash },
  };
}
