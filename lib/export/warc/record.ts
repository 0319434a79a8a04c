import { WARCRecord, type WARCRecordOpts } from 'warcio';
import type { Bytes } from '../../capture/exchange';
import { sha256 } from '../../store/bodies';
import { gzip } from '../../store/pack';
import type { Hash, Run } from '../../store/records';
import { oneLine } from '../../text/one-line';
import { free, sha256OfCopy } from '../free';
import { gzipAround, gzipStored } from './gzip-member';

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
  /** Whether they are worth compressing, and are not yet. */
  compresses: boolean;
  /** The same bytes as the store compressed them. */
  gzipped?: Bytes;
}

const SMALLEST_WORTH_COMPRESSING = 2048;
const encoder = new TextEncoder();
const BLANK_LINE = encoder.encode('\r\n\r\n');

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
  const record = WARCRecord.create(fields);
  const http = encoder.encode(record.httpHeaders ? `${record.httpHeaders}\r\n` : '');
  const blockSize = http.length + payload.bytes.length;
  const { headers } = record.warcHeaders;
  headers.set('Content-Length', String(blockSize));
  if (options.type !== 'warcinfo') headers.set('WARC-Payload-Digest', `sha256:${payload.hash}`);
  // Last, so that its place is known. The payload's hash holds that place until the block has one.
  headers.set('WARC-Block-Digest', `sha256:${payload.hash}`);
  const head = encoder.encode(`${record.warcHeaders}\r\n`);

  // warcio's own serializer would copy the body again, and hash it twice in WebAssembly.
  const bytes = new Uint8Array(head.length + blockSize + BLANK_LINE.length);
  bytes.set(head);
  bytes.set(http, head.length);
  bytes.set(payload.bytes, head.length + http.length);
  bytes.set(BLANK_LINE, head.length + blockSize);
  if (http.length > 0) {
    const digest = encoder.encode(
      await sha256OfCopy(bytes.subarray(head.length, -BLANK_LINE.length)),
    );
    bytes.set(digest, head.length - BLANK_LINE.length - digest.length);
  }
  const pays = payload.compresses && bytes.length >= SMALLEST_WORTH_COMPRESSING;
  let member: Bytes;
  if (pays) member = await gzip(bytes);
  else if (payload.gzipped)
    member = await gzipAround(bytes, head.length + http.length, payload.gzipped);
  else member = await gzipStored(bytes);
  free(bytes);
  return member;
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
    .map(([name, value]) => `${name}: ${oneLine(value)}\r\n`)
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
