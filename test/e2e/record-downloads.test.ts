import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { record } from './support/recording';
import { pathOf } from './support/results';

const PAGE = `<a id=link href=/link>Link</a> <a id=marked href=/marked download>Marked</a>
  <a id=tab href=/tab target=_blank>Tab</a> <a id=other href=/other>Other</a>
  <form method=post><button id=post name=export value=csv>Export</button></form>
  <a id=made download=made.csv>Made</a> <a id=endless href=/endless>Endless</a>
  <script>made.href = URL.createObjectURL(new Blob(['made']))</script>`;
const contentOf = (name: string) => Buffer.from(`caf\xe9,${name}\n`.repeat(500), 'latin1');

let ext;
let site;

beforeAll(async () => {
  ext = await launchExtension();
  site = await serve(({ url, method }, response) => {
    const name = method === 'POST' ? 'post' : url.slice(1);
    if (!/^(link|marked|tab|other|post|endless)$/.test(name)) return response.end(PAGE);
    const disposition = `attachment; filename=${name}.csv`;
    response.writeHead(200, { 'content-type': 'text/csv', 'content-disposition': disposition });
    response[name === 'endless' ? 'write' : 'end'](contentOf(name));
  });
});
afterAll(() => Promise.all([ext?.close(), site?.close()]));

test('what the user downloads in a recorded tab is stored, or else listed', async () => {
  const other = await ext.browser.newPage();
  await other.goto(site.url('/?other'));
  const { page, runId } = await record(ext, site.url('/'), { screenshots: 'off' });
  const downloads = () => ext.page.evaluate(async () => (await chrome.downloads.search({})).length);
  const download = async (from, id: string) => {
    const before = await downloads();
    await from.bringToFront();
    await from.click(`#${id}`);
    await expect.poll(downloads, { timeout: 60_000 }).toBe(before + 1);
  };
  await download(other, 'other');
  for (const [index, id] of ['link', 'marked', 'tab', 'post', 'made'].entries()) {
    await download(page, id);
    await ext.waitForRun(runId, ({ counts }) => counts.captured + counts.failed >= index + 2);
  }
  await download(page, 'endless');
  await ext.send('run.stop', { runId });
  await ext.waitForRun(runId);

  const files = await readZip((await ext.exportRun(runId, 'zip'))[0]);
  const lines = jsonLines(files.get('pages.jsonl'));
  const stored = lines.filter(({ path }) => path?.endsWith('.csv')).map((it) => files.get(it.path));
  // Firefox shows no download's bytes, and a POST is not sent again.
  const names = ['link', 'marked', 'tab', ...(IN_FIREFOX ? [] : ['post'])];
  expect(stored.sort()).toEqual(names.map(contentOf).sort());
  const unread = lines.filter(({ reason }) => reason).map((it) => [pathOf(it.url), it.reason]);
  expect(unread.sort()).toEqual([
    ...(IN_FIREFOX ? [['/', 'download-unread']] : []),
    ['/endless', 'download-unread'],
    [expect.stringMatching(/^blob:/), 'download-unread'],
  ]);
  expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  expect(readdirSync(ext.downloads)).toEqual(expect.arrayContaining(['link.csv', 'post.csv']));
});
