import JSZip from 'jszip';
import type { Bytes } from '../../capture/exchange';
import type { Body } from '../../store/records';
import { crc32 } from '../crc32';
import { partsOfGzip } from '../gzip-parts';

const NO_CONTENT = new Uint8Array();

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

/**
 * Data for `JSZip.file` from which it writes an entry's headers, and the content that belongs after
 * them. JSZip would pass content on in small pieces, with a task for each, and then copy it.
 */
export async function readyEntry({
  data,
  compressed,
}: Pick<Body, 'data' | 'compressed'>): Promise<{ hollow: Bytes; content: Bytes }> {
  prototypes ??= loadPrototypes();
  const { stored, deflated } = await prototypes;
  const { compressedContent: content, ...facts } = compressed
    ? partsOfGzip(data)
    : { compressedContent: data, crc32: await crc32(data), uncompressedSize: data.length };
  const hollow = Object.assign(Object.create(compressed ? deflated : stored), facts, {
    compressedContent: NO_CONTENT,
    compressedSize: content.length,
  });
  return { hollow, content };
}
