import type { Bytes } from '../capture/exchange';
import type { Snapshot } from '../page/snapshot/format';
import type { Database } from './database';
import type { Body, Capture, Hash } from './records';

const ALREADY_COMPRESSED = /^(image\/(?!svg|bmp)|video\/|audio\/|font\/woff)|zip|compressed|pdf/;
const SMALLEST_WORTH_COMPRESSING = 512;
const SAMPLE_BYTES = 2 ** 18;
const WORTHWHILE = 0.9;

export async function sha256(bytes: Bytes): Promise<Hash> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function transform(
  bytes: Bytes,
  stream: CompressionStream | DecompressionStream,
): Promise<Bytes> {
  const writer = stream.writable.getWriter();
  const [output] = await Promise.all([
    new Response(stream.readable).arrayBuffer(),
    writer.write(bytes),
    writer.close(),
  ]);
  return new Uint8Array(output);
}

export function gzip(bytes: Bytes): Promise<Bytes> {
  return transform(bytes, new CompressionStream('gzip'));
}

export function gunzip(bytes: Bytes): Promise<Bytes> {
  return transform(bytes, new DecompressionStream('gzip'));
}

/** Trying all of a large body that does not compress would take twice its size in memory. */
async function mayCompress(bytes: Bytes): Promise<boolean> {
  if (bytes.length < 64 * SAMPLE_BYTES) return true;
  const middle = bytes.length >> 1;
  return (
    (await gzip(bytes.subarray(middle, middle + SAMPLE_BYTES))).length < SAMPLE_BYTES * WORTHWHILE
  );
}

/** Done before a transaction, which would end at the first wait for anything but the database. */
export async function packBody(hash: Hash, bytes: Bytes, mimeType: string): Promise<Body> {
  const size = bytes.length;
  if (
    size >= SMALLEST_WORTH_COMPRESSING &&
    !ALREADY_COMPRESSED.test(mimeType) &&
    (await mayCompress(bytes))
  ) {
    const data = await gzip(bytes);
    if (data.length < size * WORTHWHILE) return { hash, size, data, compressed: true };
  }
  return { hash, size, data: bytes, compressed: false };
}

export async function unpackBody({
  data,
  compressed,
}: Pick<Body, 'data' | 'compressed'>): Promise<Bytes> {
  return compressed ? gunzip(data) : data;
}

/** A body as it is stored, still compressed. */
export async function storedBody(db: Database, hash: Hash): Promise<Body> {
  const body = await db.bodies.get(hash);
  if (!body) throw new Error(`The stored body ${hash} is missing.`);
  return body;
}

export async function readBody(db: Database, hash: Hash): Promise<Bytes> {
  return unpackBody(await storedBody(db, hash));
}

export function parseSnapshot(bytes: Bytes): Snapshot {
  return JSON.parse(new TextDecoder().decode(bytes));
}

export async function readSnapshot(db: Database, page: Pick<Capture, 'body'>): Promise<Snapshot> {
  return parseSnapshot(await readBody(db, page.body));
}
