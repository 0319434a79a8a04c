import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchExtension } from '../e2e/support/extension';
import { memoryOf, processesOf } from '../e2e/support/processes';
import { linksTo, NO_SURVEY } from '../e2e/support/results';
import { serve } from '../fixtures/server';
import { check } from './support/checks';
import { readOptions } from './support/options';

const options = readOptions({
  modes: ['tabs', 'plain', 'sites'],
  tabs: 5000,
  plain: 50_000,
  sites: 5000,
  // On a machine that does other work, only CPU time says anything: `--rates cpu`.
  rates: ['clock', 'cpu'],
});
const LEAST_RATE = 0.9;
/** The queue is held in memory, and garbage is collected when the browser likes. */
const MOST_MEMORY = 1.25;
/** Enough that memory shows it if anything holds on to each page's text. */
const BULK = 'the same on every page '.repeat(700);
const SAMPLE_MS = 1000;
const sum = (numbers: number[]) => numbers.reduce((total, it) => total + it, 0);
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const TYPES = ['browser', 'extension', 'renderer'];

function usualMb(samples, type?: string) {
  const mbOf = (it) => (!type || it.type === type ? it.mb : 0);
  return Math.round(median(samples.map((processes) => sum(processes.map(mbOf)))));
}

/** Every page brings about one new link, so that each tenth of the crawl has the same work. */
function serveSite(pages: number) {
  const WIDTH = 100;
  const pathOf = (n: number) => `/section-${n % WIDTH}/article-${n}`;
  return serve(({ url }, response) => {
    if (url === '/site.css') {
      const headers = { 'content-type': 'text/css', 'cache-control': 'max-age=86400' };
      return response.writeHead(200, headers).end('p { color: navy }');
    }
    const n = Number(/\d+$/.exec(url)?.[0] ?? 0);
    const menu = Array.from({ length: n === 0 ? WIDTH : 10 }, (_, index) => index + 1);
    const noise = createHash('shake256', { outputLength: 600 }).update(url).digest('base64');
    const words = noise.replace(/[^a-z]+/g, ' ');
    const next = [...menu, n + WIDTH].filter((it) => it < pages);
    response.end(`<!doctype html><title>Article ${n}</title><link rel="icon" href="data:,">
      <link rel="stylesheet" href="/site.css"><p>${words}</p><!--${BULK}-->${linksTo(next.map(pathOf))}`);
  });
}

/** Follows a run to its end, and gives the figures of each tenth. */
async function measure(ext, runId: string, pages: number) {
  const { pid } = ext.browser.process();
  const cpuByProcess = new Map();
  const tenths = [];
  let last = { at: Date.now(), captured: 0, cpuMs: 0 };
  let memory = [];
  for (let sampledAt = 0; ; await sleep(250)) {
    const { counts, status, endedAt } = await ext.send('run.get', { runId });
    const at = Date.now();
    const isTenth = tenths.length < 10 && counts.captured >= ((tenths.length + 1) * pages) / 10;
    if (isTenth || at - sampledAt > SAMPLE_MS) {
      const processes = processesOf(pid).map((it) => ({ ...it, mb: memoryOf(it.pid) / 1e6 }));
      for (const { pid, cpuMs } of processes) cpuByProcess.set(pid, cpuMs);
      memory.push(processes);
      sampledAt = at;
    }
    if (isTenth) {
      const now = { at, captured: counts.captured, cpuMs: sum([...cpuByProcess.values()]) };
      const done = now.captured - last.captured;
      const rate = (done * 1000) / (at - last.at);
      const tenth = { rate, cpuMs: (now.cpuMs - last.cpuMs) / done, mb: usualMb(memory) };
      const shares = TYPES.map((type) => `${type} ${usualMb(memory, type)}`).join(', ');
      const figures = `${rate.toFixed(1)} pages/s, ${tenth.cpuMs.toFixed(1)} ms of CPU a page`;
      console.log(`  tenth ${tenths.push(tenth)}: ${figures}, ${tenth.mb} MB (${shares})`);
      [last, memory] = [now, []];
    } else if (endedAt || status === 'paused') return { tenths, counts };
  }
}

for (const mode of options.modes) {
  const pages = options[mode];
  console.log(`${mode}, ${pages} pages`);
  const [site, ext] = await Promise.all([serveSite(pages), launchExtension()]);
  try {
    const isList = mode === 'sites';
    const urls = Array.from({ length: isList ? pages : 1 }, (_, n) =>
      site.url(`/section-0/article-${n}`, `site-${n}.test`),
    );
    const limits = { depth: isList ? 0 : 1000, maxPages: 1_000_000 };
    const settings = { ...NO_SURVEY, ...limits, render: mode === 'tabs' };
    const { id } = await ext.send('run.start', { urls, settings, unattended: true });
    const { tenths, counts } = await measure(ext, id, pages);
    check(
      counts.captured === pages && counts.versions === pages,
      'each page is captured once',
      counts,
    );
    if (tenths.length < 10) continue;
    const [rate, cpu, memory] = ['rate', 'cpuMs', 'mb'].map((it) => tenths[9][it] / tenths[1][it]);
    const percent = (share: number) => `${Math.round(share * 100)}%`;
    console.log(
      `The last tenth has ${percent(rate)} of the second's rate, ${percent(cpu)} of its CPU time and ${percent(memory)} of its memory.`,
    );
    const rates = { clock: rate, cpu: 1 / cpu };
    for (const by of options.rates) {
      check(rates[by] >= LEAST_RATE, `the rate by ${by} stays above ${percent(LEAST_RATE)}`);
    }
    check(memory <= MOST_MEMORY, `memory stays below ${percent(MOST_MEMORY)}`);
  } finally {
    await Promise.all([ext.close(), site.close()]);
  }
}
