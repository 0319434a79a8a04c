import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { snapshotFromHtml } from '../../lib/capture/parse-html';
import { renderDocument } from '../../lib/export/offline/document';
import { launchExtension } from '../e2e/support/extension';
import { serveFolder } from '../fixtures/server';

const DOCS = '/usr/share/doc/python3.11/html';
const names = readdirSync(join(DOCS, 'library')).map((name) => `/library/${name}`);

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function rate(what: string, bytes: number, work: () => unknown) {
  const start = performance.now();
  await work();
  console.log(`${what}: ${(bytes / 1000 / (performance.now() - start)).toFixed(0)} MB/s`);
}

const pages = names.map((name) => readFileSync(join(DOCS, name), 'utf8'));
const size = pages.reduce((sum, html) => sum + html.length, 0);
let snapshots = [];
await rate('Snapshots from served HTML', size, () => {
  snapshots = pages.map((html) => snapshotFromHtml(html, 'http://docs.test/library/page.html'));
});
await rate('Rendering for offline use', size, async () => {
  for (const snapshot of snapshots) {
    Buffer.from(
      await renderDocument(
        snapshot,
        0,
        'offline',
        () => 'a.html',
        async () => undefined,
      ),
    );
  }
});

const server = await serveFolder(DOCS);
const extension = await launchExtension();
const tab = await extension.browser.newPage();

/** The first reading of a freshly loaded page, as in a crawl, with its conversion to JSON. */
async function measure(path: string) {
  await tab.goto(server.url(path));
  return extension.page.evaluate(async (url) => {
    const [{ id: tabId }] = await chrome.tabs.query({ url });
    await chrome.scripting.executeScript({ target: { tabId }, files: ['/agent.js'] });
    // Without a name, which tsx would wrap in a helper that the page does not have.
    const [func] = [
      async () => {
        const start = performance.now();
        const reading = await globalThis[Symbol.for('dragline.calls')].readFrame();
        const kilobytes = JSON.stringify(reading).length / 1000;
        const ms = performance.now() - start;
        return { ms, kilobytes, elements: document.querySelectorAll('*').length };
      },
    ];
    const [{ result }] = await chrome.scripting.executeScript({ target: { tabId }, func });
    return result;
  }, server.url(path));
}

async function report(what: string, paths: string[]) {
  const results = [];
  for (const path of paths) results.push(await measure(path));
  const of = (key: string) => median(results.map((result) => result[key])).toFixed(0);
  console.log(
    `${what}: ${of('elements')} elements, ${of('ms')} ms, ${of('kilobytes')} kB (medians)`,
  );
}

try {
  await report(
    'Reading a typical page',
    names.filter((_, index) => index % 12 === 0),
  );
  await report('Reading a long page', Array(5).fill('/library/functions.html'));
  await report('Reading the index', Array(3).fill('/genindex-all.html'));
} finally {
  await extension.close();
  await server.close();
}
