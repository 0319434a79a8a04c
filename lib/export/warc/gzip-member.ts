import type { Bytes } from '../../capture/exchange';
import { transform } from '../../store/bodies';
import { crc32 } from '../crc32';

const HEADER = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const LARGEST_BLOCK = 0xffff;
const BLOCK_HEADER_SIZE = 5;
const TRAILER_SIZE = 8;

export function gzip(bytes: Bytes): Promise<Bytes> {
  return transform(bytes, new CompressionStream('gzip'));
}

/**
 * Wraps bytes as gzip without compressing them. CompressionStream has no such level, and would
 * spend most of an export's time on images and video for no gain.
 */
export async function gzipStored(bytes: Bytes): Promise<Bytes> {
  const blocks = Math.max(1, Math.ceil(bytes.length / LARGEST_BLOCK));
  const size = HEADER.length + blocks * BLOCK_HEADER_SIZE + bytes.length + TRAILER_SIZE;
  const member = new Uint8Array(size);
  const view = new DataView(member.buffer);
  member.set(HEADER);
  for (let index = 0, at = HEADER.length; index < blocks; index++) {
    const block = bytes.subarray(index * LARGEST_BLOCK, (index + 1) * LARGEST_BLOCK);
    view.setUint8(at, index === blocks - 1 ? 1 : 0);
    view.setUint16(at + 1, block.length, true);
    view.setUint16(at + 3, ~block.length, true);
    member.set(block, at + BLOCK_HEADER_SIZE);
    at += BLOCK_HEADER_SIZE + block.length;
  }
  view.setUint32(size - TRAILER_SIZE, await crc32(bytes), true);
  view.setUint32(size - 4, bytes.length, true);
  return member;
}
