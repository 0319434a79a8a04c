// npm run bench -- library [--pages 50000] [--profile DIR]
// A profile that is named keeps its pages and its index, so a second run only measures.
import { parseArgs } from 'node:util';
import { parseSettings } from '../../lib/settings/parse';
import { launchExtension } from '../e2e/support/extension';
import { storePages } from './library-pages';

const { values } = parseArgs({
  options: { pages: { type: 'string', default: '50000' }, profile: { type: 'string' } },
});
const total = Number(values.pages);
const RUN = 'bench';
const TRIES = 5;
const QUERIES = [
  're',
  'pro',
  'prover',
  'decoma',
  'pro ver rein code mali',
  'record 4321',
  '丁七',
  'nowhere',
];

const extension = await launchExtension({ profile: values.profile });
const median = (times) => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]);
const report = (name, figure, target?) =>
  console.log(`${name.padEnd(52)}${figure}${target ? `   (target ${target})` : ''}`);

async function fillStore() {
  const counts = { queued: 0, captured: 0, skipped: 0, failed: 0, versions: 0, bytes: 0 };
  const run = { id: RUN, name: 'Intranet', urls: ['https://intranet.test/'], status: 'complete' };
  const [stored] = await extension.table('runs', RUN);
  if (!stored) {
    const record = {
      ...run,
      settings: parseSettings(),
      counts,
      notices: [],
      siteCount: 1,
      formats: [],
      createdAt: Date.now(),
    };
    await extension.page.evaluate((record) => globalThis.dragline.db.runs.add(record), record);
  }
  for (let from = stored?.counts.captured ?? 0; from < total; from += 1000) {
    await extension.page.evaluate(storePages, RUN, from, Math.min(total, from + 1000));
  }
}

async function openTab(hash) {
  const tab = await extension.browser.newPage();
  tab.setDefaultTimeout(0);
  await tab.setViewport({ width: 1280, height: 900 });
  await tab.goto(extension.url(`library.html${hash}`), { waitUntil: 'domcontentloaded' });
  return tab;
}

/** From the start of the navigation to the frame that shows `selector`. */
async function timeOpening(hash, selector) {
  const times = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const tab = await openTab(hash);
    const shownAt = await tab.waitForFunction(
      (it) => document.querySelector(it) && performance.now(),
      {},
      selector,
    );
    times.push(await shownAt.jsonValue());
    await tab.close();
  }
  return `${median(times)} ms`;
}

/** From the keystroke to the frame that shows the count and the first titles. */
async function timeSearch(query) {
  const box = document.querySelector('search input');
  const startedAt = performance.now();
  box.value = query;
  box.dispatchEvent(new Event('input'));
  const answer = () => document.querySelector('.facts').textContent;
  const isShown = () =>
    answer().includes(`“${query}”`) && (answer()[0] === '0' || document.querySelector('.hit'));
  while (!isShown()) await new Promise(requestAnimationFrame);
  return { took: performance.now() - startedAt, answer: answer() };
}

/** The gaps between frames while the list moves 6,000 pixels a second. */
async function timeScrolling() {
  const list = document.querySelector('.virtual-list');
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 180; frame++) {
    list.scrollTop += 100;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  gaps.sort((a, b) => a - b);
  const rate = 180_000 / gaps.reduce((sum, gap) => sum + gap);
  return `${Math.round(rate)} frames/s, longest ${Math.round(gaps.at(-1))} ms`;
}

try {
  // The compiler wraps named functions in a helper that the browser's pages do not have.
  const defineHelper = 'globalThis.__name = (it) => it';
  await extension.page.evaluate(defineHelper);
  await fillStore();

  const indexingAt = performance.now();
  const tab = await openTab('#/search?q=nowhere');
  await tab.waitForSelector('::-p-text(No page has all)');
  report('Bring the index up to date', `${((performance.now() - indexingAt) / 1000).toFixed(1)} s`);
  await tab.evaluate(defineHelper);
  const results = new Map(QUERIES.map((query) => [query, []]));
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const query of QUERIES) results.get(query).push(await tab.evaluate(timeSearch, query));
  }
  for (const tries of results.values()) {
    const times = tries.map(({ took }) => took);
    report(
      `Search: ${tries[0].answer}`,
      `${median(times)} ms, slowest ${Math.round(Math.max(...times))}`,
      '200 ms',
    );
  }
  await tab.evaluate(timeSearch, 're');
  report('Scroll the results', await tab.evaluate(timeScrolling));
  await tab.close();

  report('Open the library', await timeOpening('', '.list-row'), '500 ms');
  report('Open the run', await timeOpening(`#/runs/${RUN}`, '.list-row'), '500 ms');
  report('Read its whole list', await timeOpening(`#/runs/${RUN}`, '.sheet[aria-busy=false]'));
  const list = await openTab(`#/runs/${RUN}`);
  await list.waitForSelector('.sheet[aria-busy=false]');
  report('Scroll its pages', await list.evaluate(timeScrolling));
} finally {
  await extension.close();
}
