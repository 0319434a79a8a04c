import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { columns } from '../../cli/terminal/text';
import { writeBrowserWrapper } from '../e2e/support/command';
import { serveFolder } from '../fixtures/server';
import { bareLoop, type Contender, crawlee, dragline } from './peers/contenders';
import { watchMemory } from './peers/peak-memory';
import { siteFolder } from './peers/sites';

const { values: options } = parseArgs({
  options: {
    site: { type: 'string', default: 'python' },
    start: { type: 'string', default: '/' },
    pages: { type: 'string', default: '200' },
    latency: { type: 'string', default: '0' },
    /** May be repeated: the ratio is to the best. */
    'peer-concurrency': { type: 'string', multiple: true, default: ['4'] },
    repeats: { type: 'string', default: '1' },
    /** CheerioCrawler against --no-render. */
    'no-render': { type: 'boolean', default: false },
    /** Sampling takes CPU from the contenders, so times are taken without it. */
    memory: { type: 'boolean', default: false },
    /** Dragline runs in Firefox. The peer stays in Chromium: Playwright cannot drive a stock Firefox. */
    firefox: { type: 'boolean', default: false },
    /** Dragline alone. */
    'no-peer': { type: 'boolean', default: false },
    /** A further flag for Dragline, as --flag=--concurrency=4. */
    flag: { type: 'string', multiple: true, default: [] },
  },
});

const site = siteFolder(options.site);
const scratch = mkdtempSync(join(tmpdir(), 'dragline-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const server = await serveFolder(site, { latency: Number(options.latency) });

async function measure(contender: Contender) {
  const cwd = mkdtempSync(join(scratch, 'run-'));
  server.requests.length = 0;
  const startedAt = performance.now();
  const running = promisify(execFile)(process.execPath, contender.args(cwd), {
    cwd,
    env: { ...process.env, ...contender.env },
  });
  const peak = options.memory ? watchMemory(running.child.pid) : () => 0;
  const { stdout } = await running;
  const seconds = (performance.now() - startedAt) / 1000;
  const pages = contender.countPages(cwd, stdout);
  console.error(`${contender.name}: ${pages} pages in ${seconds.toFixed(2)} s`);
  const requests = server.requests.length;
  return {
    seconds,
    pages,
    rate: pages / seconds,
    requests,
    urls: pagesServed().map((path) => server.url(path)),
    html: htmlBytesServed(),
    memory: peak(),
  };
}

function pagesServed() {
  const paths = server.requests.map(({ url }) => url.split('?')[0].replace(/\/$/, '/index.html'));
  return [...new Set(paths.filter((path) => path.endsWith('.html')))];
}

/** Pages differ a hundredfold in size, so this shows whether the contenders got the same work. */
function htmlBytesServed() {
  return pagesServed()
    .map((path) => statSync(join(site, path), { throwIfNoEntry: false })?.size ?? 0)
    .reduce((sum, size) => sum + size, 0);
}

function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const job = {
  url: server.url(options.start),
  pages: Number(options.pages),
  render: !options['no-render'],
  browser: await writeBrowserWrapper(scratch),
};
const peers = options['no-peer']
  ? []
  : options['peer-concurrency'].map((width) => crawlee(job, Number(width)));
const browser = options.firefox ? await writeBrowserWrapper(scratch, [], true) : job.browser;
const limits = job.render && !options['no-peer'] ? [bareLoop(job, () => samples[0][0].urls)] : [];
const contenders = [dragline({ ...job, browser }, options.flag), ...peers, ...limits];

// In turns, so that a change in the machine's load falls on all alike.
const samples = contenders.map(() => []);
for (let repeat = 0; repeat < Number(options.repeats); repeat++) {
  for (const [index, contender] of contenders.entries())
    samples[index].push(await measure(contender));
}
await server.close();

const medianOf = (index: number, figure: string) =>
  median(samples[index].map((sample) => sample[figure]));
const rows = contenders.map(({ name }, index) => [
  name,
  String(medianOf(index, 'pages')),
  String(medianOf(index, 'requests')),
  (medianOf(index, 'html') / 1e6).toFixed(1),
  medianOf(index, 'seconds').toFixed(2),
  medianOf(index, 'rate').toFixed(1),
  options.memory ? (medianOf(index, 'memory') / 2 ** 20).toFixed(0) : '',
]);
console.log(
  `${options.site}, ${options.latency} ms latency, whole commands, median of ${options.repeats}`,
);
console.log(
  columns([
    ['', 'Pages', 'Requests', 'HTML MB', 'Seconds', 'Pages/s', options.memory ? 'Peak MiB' : ''],
    ...rows,
  ]).join('\n'),
);
if (peers.length) {
  // By rate, because Crawlee finishes the pages that it has begun and so overshoots its limit.
  const best = Math.max(...peers.map((_, index) => medianOf(index + 1, 'rate')));
  console.log(`Dragline is ${(medianOf(0, 'rate') / best).toFixed(2)}x as fast.`);
}
if (limits.length) {
  const share = medianOf(0, 'rate') / medianOf(contenders.length - 1, 'rate');
  console.log(`That is ${(share * 100).toFixed(0)}% of the bare loop's rate.`);
}
