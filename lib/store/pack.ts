import { gzip as gzipAtOnce } from 'libdeflate';
import type { Bytes } from '../capture/exchange';
import { transform } from './bodies';
import type { Body, Hash } from './records';

const ALREADY_COMPRESSED = /^(image\/(?!svg|bmp)|video\/|audio\/|font\/woff)|zip|compressed|pdf/;
const SMALLEST_WORTH_COMPRESSING = 512;
const SAMPLE_BYTES = 2 ** 18;
const WORTHWHILE = 0.9;
/** Twice as fast as CompressionStream, which has no levels, for a result that is a seventh larger. */
const FASTEST_LEVEL = 1;
/** WebAssembly never gives memory back, so more than this is streamed. */
const MOST_AT_ONCE = 8 * 1024 * 1024;

export async function gzip(bytes: Bytes): Promise<Bytes> {
  if (bytes.length > MOST_AT_ONCE) return transform(bytes, new CompressionStream('gzip'));
  return gzipAtOnce(bytes, FASTEST_LEVEL) as Bytes;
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
