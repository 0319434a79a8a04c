import type { Bytes } from '../capture/exchange';

/** The store writes a gzip header with no optional fields. */
const GZIP_HEADER_SIZE = 10;
export const GZIP_TRAILER_SIZE = 8;

export interface GzipParts {
  compressedContent: Bytes;
  crc32: number;
  uncompressedSize: number;
}

/** Takes a stored body's gzip apart, so that its deflated data can be used as it stands. */
export function partsOfGzip(gzip: Bytes): GzipParts {
  const trailer = new DataView(gzip.buffer, gzip.byteOffset + gzip.length - GZIP_TRAILER_SIZE);
  return {
    compressedContent: gzip.subarray(GZIP_HEADER_SIZE, -GZIP_TRAILER_SIZE),
    crc32: trailer.getUint32(0, true),
    uncompressedSize: trailer.getUint32(4, true),
  };
}
