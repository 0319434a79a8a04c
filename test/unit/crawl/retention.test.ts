import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { createEngine } from './engine';

vi.mock('webextension-polyfill', () => ({ default: { cookies: { getAll: async () => [] } } }));
vi.mock('../../../lib/browser/redirects', () => ({
  watchRedirect: () => ({ failure: async () => undefined, stop() {} }),
}));

const PAGE_BYTES = 500_000;
const PAGES = 30;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function liveBytes() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

test('a title or a label does not keep the text of its page in memory', async () => {
  const live = [];
  const engine = createEngine((path) => {
    const n = Number(path.slice(1));
    if (n === 5 || n === 5 + PAGES) live.push(liveBytes());
    const html = `<title>Article-number-${n}</title><a href="/${n + 1}">Further-reading-${n}</a>
      <!--${'x'.repeat(PAGE_BYTES)}-->`;
    // As bytes, so that the only text on the heap is the crawler's.
    return new Response(Buffer.from(html), { headers: { 'content-type': 'text/html' } });
  });
  await engine.crawl({ depth: 5 + PAGES });
  expect((live[1] - live[0]) / PAGES).toBeLessThan(PAGE_BYTES / 2);
});
