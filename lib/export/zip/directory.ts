import type { Bytes } from '../../capture/exchange';

const MAX_16 = 0xffff;
const MAX_32 = 0xffff_ffff;
const END_RECORD_SIZE = 22;
const ENTRY_HEADER_SIZE = 46;
const LOCAL_HEADER_SIZE = 30;
const ZIP64_VERSION = 45;
const ZIP64_OFFSET_FIELD_SIZE = 12;

type Field = [width: 2 | 4 | 8, value: number];

function littleEndian(...fields: Field[]): Bytes {
  const bytes = new Uint8Array(fields.reduce((sum, [width]) => sum + width, 0));
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (const [width, value] of fields) {
    if (width === 2) view.setUint16(at, value, true);
    else if (width === 4) view.setUint32(at, value, true);
    else view.setBigUint64(at, BigInt(value), true);
    at += width;
  }
  return bytes;
}

/**
 * Splits a small archive of headers alone into each file's header and the central directory, which
 * it makes true for files that stand from `base` on in a larger one, each followed by its content.
 * The archive must have no comments.
 */
export function relocate(archive: Bytes, base: number): { headers: Bytes[]; directory: Bytes } {
  const view = new DataView(archive.buffer, archive.byteOffset, archive.length);
  const end = archive.length - END_RECORD_SIZE;
  const count = view.getUint16(end + 10, true);
  const start = view.getUint32(end + 16, true);
  const directory = new Uint8Array(end - start + count * ZIP64_OFFSET_FIELD_SIZE);
  const headers: Bytes[] = [];
  let to = 0;

  for (let from = start, offset = base; from < end; ) {
    const needsZip64 = offset >= MAX_32;
    const growth = needsZip64 ? ZIP64_OFFSET_FIELD_SIZE : 0;
    const extraSize = view.getUint16(from + 30, true);
    const size = ENTRY_HEADER_SIZE + view.getUint16(from + 28, true) + extraSize;
    const local = view.getUint32(from + 42, true);
    const localSize =
      LOCAL_HEADER_SIZE + view.getUint16(local + 26, true) + view.getUint16(local + 28, true);
    headers.push(archive.subarray(local, local + localSize));
    view.setUint32(from + 42, needsZip64 ? MAX_32 : offset, true);
    if (needsZip64) {
      view.setUint16(from + 6, ZIP64_VERSION, true);
      view.setUint16(from + 30, extraSize + growth, true);
      directory.set(littleEndian([2, 1], [2, 8], [8, offset]), to + size);
    }
    directory.set(archive.subarray(from, from + size), to);
    offset += localSize + view.getUint32(from + 20, true);
    from += size;
    to += size + growth;
  }
  return { headers, directory: directory.subarray(0, to) };
}

/** The records that close an archive, in ZIP64 form where the classic fields are too narrow. */
export function endRecords(count: number, start: number, size: number): Bytes {
  const classic: Field[] = [
    [4, 0x0605_4b50],
    [4, 0], // This disk, and the directory's.
    [2, Math.min(count, MAX_16)],
    [2, Math.min(count, MAX_16)],
    [4, Math.min(size, MAX_32)],
    [4, Math.min(start, MAX_32)],
    [2, 0], // No comment.
  ];
  if (count < MAX_16 && start + size < MAX_32) return littleEndian(...classic);

  const zip64: Field[] = [
    [4, 0x0606_4b50],
    [8, 44], // The size of what follows.
    [2, ZIP64_VERSION],
    [2, ZIP64_VERSION],
    [8, 0], // This disk, and the directory's.
    [8, count],
    [8, count],
    [8, size],
    [8, start],
  ];
  const locator: Field[] = [
    [4, 0x0706_4b50],
    [4, 0],
    [8, start + size],
    [4, 1], // Disks in all.
  ];
  return littleEndian(...zip64, ...locator, ...classic);
}
