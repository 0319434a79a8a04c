import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../fixtures/server';
import { EXTENSION_FOLDER, launchExtension } from '../support/extension';

/** A test cannot answer the browser's permission prompt, so this copy is installed with it granted. */
function buildWithHistoryGranted() {
  const folder = mkdtempSync(join(tmpdir(), 'dragline-history-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(EXTENSION_FOLDER, folder, { recursive: true });
  const path = join(folder, 'manifest.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  expect(manifest.permissions).not.toContain('history');
  manifest.permissions.push(...manifest.optional_permissions.splice(0));
  writeFileSync(path, JSON.stringify(manifest));
  return folder;
}

test('a crawl’s visits leave the history, and the user’s stay, also to the same page at the same time', async () => {
  const ext = await launchExtension({ extension: buildWithHistoryGranted() });
  onTestFinished(() => ext.close());
  const tab = await ext.browser.newPage();
  const site = await serve({
    '/': '<a href="/shared">1</a> <a href="/moved">2</a> <a href="/app">3</a> <a href="/last">4</a>',
    '/shared': 'Shared',
    '/moved': (_, response) => response.writeHead(302, { location: '/target' }).end(),
    '/target': 'Target',
    '/app': 'App<script>history.pushState(null, "", "/app/route")</script>',
    '/last': async (_, response) => {
      await tab.goto(site.url('/shared'));
      response.end('Last');
    },
  });
  onTestFinished(() => site.close());
  const visits = () =>
    ext.page.evaluate(async () => {
      const pages = await chrome.history.search({ text: '127.0.0.1', startTime: 0 });
      const entries = pages.map(async ({ url }) => [
        new URL(url).pathname,
        (await chrome.history.getVisits({ url })).length,
      ]);
      return Object.fromEntries(await Promise.all(entries));
    });

  await tab.goto(site.url());
  const { run } = await ext.crawl(site.url(), { concurrency: 1, timeout: 120 });
  expect(run.counts.captured).toBeGreaterThanOrEqual(5);
  await expect.poll(visits).toEqual({ '/': 1, '/shared': 1 });
});
