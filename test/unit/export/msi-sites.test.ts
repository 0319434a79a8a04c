import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { writeMsi } from '../../../lib/export/msi/write-msi';
import { lacks } from '../../e2e/support/system';
import { extractMsi } from '../../fixtures/msitools';
import { jsonLines } from '../../fixtures/read-zip';
import { storedRun } from './stored-run';

const folder = mkdtempSync(join(tmpdir(), 'dragline-sites-'));
afterAll(() => rmSync(folder, { recursive: true }));

function extract(bytes) {
  writeFileSync(join(folder, 'out.msi'), bytes);
  return extractMsi(join(folder, 'out.msi'));
}
const fileEnding = (files, ending) => [...files].find(([path]) => path.endsWith(ending))?.[1];

async function runOfSites(startUrls) {
  const store = await storedRun();
  await store.db.sites.bulkAdd(
    startUrls.map((url, index) => ({ runId: 'run', index, startUrls: [url] })),
  );
  const add = async (site, url, html) => {
    const capture = await store.page(url, html);
    await store.entry(url, { site, outcome: 'captured' });
    return capture;
  };
  return { ...store, add };
}

describe.skipIf(lacks('msitools'))('packages of a run', () => {
  test('each site has its own pages and failures, and the resources that it shares', async () => {
    const store = await runOfSites(['http://h.test/a/', 'http://down.test/', 'http://h.test/b/']);
    await store.add(0, 'http://h.test/a/', '<link rel=stylesheet href=/shared.css>');
    await store.response('http://h.test/shared.css', 'text/css', 'p{background:url(dot.png)}');
    await store.response('http://h.test/dot.png', 'image/png', 'dot');
    await store.response('http://h.test/a/data.json', 'application/json', '"only a"');
    await store.add(2, 'http://h.test/b/', '<link rel=stylesheet href=/shared.css>');
    await store.entry('http://h.test/b/gone', { site: 2, outcome: 'failed', reason: 'timeout' });

    const { files, problems } = await store.write(writeMsi);
    expect([...files.keys()]).toEqual(['out-h.test-1.msi', 'out-h.test-2.msi']);
    expect(problems).toEqual([expect.stringContaining('down.test')]);
    const [a, b] = [...files.values()].map(extract);
    const listed = (site) => jsonLines(fileEnding(site, 'pages.jsonl')).map(({ url }) => url);
    expect(listed(a)).toEqual(['http://h.test/a/']);
    expect(listed(b)).toEqual(['http://h.test/b/', 'http://h.test/b/gone']);
    expect(String(fileEnding(b, 'dot.png'))).toBe('dot');
    expect(String(fileEnding(a, 'data.json'))).toBe('"only a"');
    expect(fileEnding(b, 'data.json')).toBeUndefined();
  });

  test('the longest host and path still install under 260 characters', async () => {
    const origin = `http://${'h'.repeat(60)}.${'o'.repeat(60)}.test:8080`;
    const store = await runOfSites([origin]);
    await store.add(0, `${origin}/${'folder/'.repeat(40)}${'p'.repeat(300)}`, '<p>');
    const { files } = await store.write(writeMsi);
    const [longest] = [...extract(files.get('out.msi')).keys()].sort((a, b) => b.length - a.length);
    expect(longest.length).toBeGreaterThan(200);
    expect(`C:\\Program Files (x86)\\Dragline\\${longest}`.length).toBeLessThan(260);
  });

  test('a run that captured nothing gives no package, and says so', async () => {
    await expect((await storedRun()).write(writeMsi)).rejects.toThrow(/Nothing was captured/);
  });
});
