import JSZip from 'jszip';
import type { Bytes } from '../../capture/exchange';
import type { Body } from '../../store/records';
import { crc32 } from '../crc32';

/** CompressionStream writes a gzip header with no optional fields. */
const GZIP_HEADER_SIZE = 10;
const GZIP_TRAILER_SIZE = 8;

/**
 * JSZip copies the entries of an archive that it loaded without working on them again, but does
 * not export the class that holds them. Loaded entries serve as the prototypes for ours.
 */
async function loadPrototypes(): Promise<{ stored: object; deflated: object }> {
  const sample = new JSZip().file('stored', '.').file('deflated', '.', { compression: 'DEFLATE' });
  const loaded = await JSZip.loadAsync(await sample.generateAsync({ type: 'uint8array' }));
  const dataOf = (name: string) => (loaded.file(name) as unknown as { _data: object })._data;
  return { stored: dataOf('stored'), deflated: dataOf('deflated') };
}

let prototypes: ReturnType<typeof loadPrototypes> | undefined;

/** A gzip member holds all that a ZIP entry needs: the deflated data, its CRC and its size. */
function partsOfGzip(gzip: Bytes) {
  const trailer = new DataView(gzip.buffer, gzip.byteOffset + gzip.length - GZIP_TRAILER_SIZE);
  return {
    compressedContent: gzip.subarray(GZIP_HEADER_SIZE, -GZIP_TRAILER_SIZE),
    crc32: trailer.getUint32(0, true),
    uncompressedSize: trailer.getUint32(4, true),
  };
}

/** Data for `JSZip.file` that it only has to copy. */
export async function readyEntry({
  data,
  compressed,
}: Pick<Body, 'data' | 'compressed'>): Promise<Bytes> {
  prototypes ??= loadPrototypes();
  const { stored, deflated } = await prototypes;
  const parts = compressed
    ? partsOfGzip(data)
    : { compressedContent: data, crc32: await crc32(data), uncompressedSize: data.length };
  const entry = Object.create(compressed ? deflated : stored);
  return Object.assign(entry, parts, { compressedSize: parts.compressedContent.length });
}
