import type { Bytes } from '../../capture/exchange';
import { crc32 } from '../crc32';
import { GZIP_TRAILER_SIZE, partsOfGzip } from '../gzip-parts';
import { findDeflateEnd } from './deflate-end';

const HEADER = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const LARGEST_BLOCK = 0xffff;
const BLOCK_HEADER_SIZE = 5;

const blocksFor = ({ length }: Bytes) => Math.max(1, Math.ceil(length / LARGEST_BLOCK));
const storedSize = (bytes: Bytes) => blocksFor(bytes) * BLOCK_HEADER_SIZE + bytes.length;

/** Writes uncompressed blocks, none marked as the last. Returns where the last one begins. */
function putStored(member: Bytes, start: number, bytes: Bytes): number {
  const view = new DataView(member.buffer);
  let at = start;
  for (let index = 0; index < blocksFor(bytes); index++) {
    const block = bytes.subarray(index * LARGEST_BLOCK, (index + 1) * LARGEST_BLOCK);
    at = start + index * (BLOCK_HEADER_SIZE + LARGEST_BLOCK);
    view.setUint16(at + 1, block.length, true);
    view.setUint16(at + 3, ~block.length, true);
    member.set(block, at + BLOCK_HEADER_SIZE);
  }
  return at;
}

/** A member for `bytes`, with room for their blocks after its header. */
async function frameFor(bytes: Bytes, room: number): Promise<Bytes> {
  const member = new Uint8Array(HEADER.length + room + GZIP_TRAILER_SIZE);
  const trailer = new DataView(member.buffer, HEADER.length + room);
  member.set(HEADER);
  trailer.setUint32(0, await crc32(bytes), true);
  trailer.setUint32(4, bytes.length, true);
  return member;
}

/**
 * Wraps bytes as gzip without compressing them. CompressionStream has no such level, and would
 * spend most of an export's time on images and video for no gain.
 */
export async function gzipStored(bytes: Bytes): Promise<Bytes> {
  const member = await frameFor(bytes, storedSize(bytes));
  member[putStored(member, HEADER.length, bytes)] = 1;
  return member;
}

/**
 * Gzips bytes whose part from `start` on is at hand as `gzipped`. Its blocks are copied between
 * uncompressed ones, which takes a small share of the time that compressing it again would.
 * What follows the part must fit in one block.
 */
export async function gzipAround(bytes: Bytes, start: number, gzipped: Bytes): Promise<Bytes> {
  const { compressedContent: deflated, uncompressedSize } = partsOfGzip(gzipped);
  const before = bytes.subarray(0, start);
  const after = bytes.subarray(start + uncompressedSize);
  const { mark, end } = findDeflateEnd(deflated);
  // The next block's three header bits follow at once, and may or may not fit in the same byte.
  const copied = storedSize(before) + end.byte + (end.bit + 3 > 8 ? 1 : 0);
  const member = await frameFor(bytes, copied + storedSize(after));
  const flip = (at: number, bit: number) => member.set([(member[at] as number) ^ (1 << bit)], at);
  const base = HEADER.length + storedSize(before);
  putStored(member, HEADER.length, before);
  member.set(deflated, base);
  flip(base + mark.byte, mark.bit);
  putStored(member, HEADER.length + copied, after);
  flip(base + end.byte, end.bit);
  return member;
}
