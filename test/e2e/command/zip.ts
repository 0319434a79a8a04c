import { jsonLines, readZip } from '../../fixtures/read-zip';

export async function capturedPaths(zip: string) {
  const lines = jsonLines((await readZip(zip)).get('pages.jsonl'));
  const captured = lines.filter(({ outcome }) => outcome === 'captured');
  return captured.map(({ url }) => new URL(url).pathname).sort();
}
