import JSZip from 'jszip';
import type { Bytes } from '../../capture/exchange';

/** CompressionStream writes a gzip header with no optional fields. */
const GZIP_HEADER_SIZE = 10;
const GZIP_TRAILER_SIZE = 8;

/**
 * JSZip copies the entries of an archive that it loaded without compressing them again, but does
 * not export the class that holds them. A loaded entry serves as the prototype for ours.
 */
async function loadedEntry(): Promise<object> {
  const sample = new JSZip().file('sample', 'sample', { compression: 'DEFLATE' });
  const loaded = await JSZip.loadAsync(await sample.generateAsync({ type: 'uint8array' }));
  return (loaded.file('sample') as unknown as { _data: object })._data;
}

let prototype: Promise<object> | undefined;

/** A gzip member holds all that a ZIP entry needs: the deflated data, its CRC and its size. */
export async function entryFromGzip(gzip: Bytes): Promise<Bytes> {
  prototype ??= loadedEntry();
  const compressedContent = gzip.subarray(GZIP_HEADER_SIZE, -GZIP_TRAILER_SIZE);
  const trailer = new DataView(gzip.buffer, gzip.byteOffset + gzip.length - GZIP_TRAILER_SIZE);
  return Object.assign(Object.create(await prototype), {
    compressedContent,
    compressedSize: compressedContent.length,
    crc32: trailer.getInt32(0, true),
    uncompressedSize: trailer.getUint32(4, true),
  });
}
