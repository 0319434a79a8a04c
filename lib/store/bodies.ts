import type { Bytes } from '../capture/exchange';
import type { Snapshot } from '../page/snapshot/format';
import type { Database } from './database';
import type { Body, Capture, Hash } from './records';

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

export function gunzip(bytes: Bytes): Promise<Bytes> {
  return transform(bytes, new DecompressionStream('gzip'));
}

export async function unpackBody({
  data,
  compressed,
}: Pick<Body, 'data' | 'compressed'>): Promise<Bytes> {
  return compressed ? gunzip(data) : data;
}

/** A body as it is stored, still compressed. */
export async function storedBody(db: Database, hash: Hash): Promise<Body> {
  const body = await db.storedBodies.get({ hash });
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
