import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { createWorkplace } from '../e2e/support/command';
import { linksTo } from '../e2e/support/results';
import { startWorker } from '../e2e/support/workers';
import { startRedis } from '../fixtures/redis-server';
import { serve } from '../fixtures/server';

// One worker against three, rendering a site whose pages each take `latency` ms to come.
const { values } = parseArgs({
  options: {
    pages: { type: 'string', default: '120' },
    latency: { type: 'string', default: '1000' },
    concurrency: { type: 'string', default: '2' },
  },
});
const [pages, latency] = [Number(values.pages), Number(values.latency)];
const TARGET = 2.5;

const paths = Array.from({ length: pages - 1 }, (_, n) => `/page/${n}`);
const site = await serve(async ({ url }, response) => {
  if (url !== '/' && !paths.includes(url)) return response.writeHead(404).end();
  await sleep(latency);
  response.end(`<title>${url}</title>${url === '/' ? linksTo(paths) : `<h1>Page ${url}</h1>`}`);
});
const [redis, place] = await Promise.all([startRedis(), createWorkplace()]);
const store = mkdtempSync(join(tmpdir(), 'dragline-bench-'));
const flags = ['--redis', redis.url, '--store', store];
const workers = [];

/** From the site's first request until the ZIP is written and the command has ended. */
async function secondsWith(count: number) {
  const joining = Array.from({ length: count - workers.length }, () => startWorker(flags));
  workers.push(...(await Promise.all(joining)));
  site.requests.length = 0;
  const more = ['--concurrency', values.concurrency, '--out', 'site.zip', '--json'];
  const { stdout, stderr } = await place.run('crawl', site.url(), ...flags, ...more);
  if (JSON.parse(stdout).counts?.captured !== pages) throw new Error(stdout + stderr);
  const seconds = (Date.now() - site.requests[0].at) / 1000;
  console.log(`${count} working: ${seconds.toFixed(1)} s, ${(pages / seconds).toFixed(2)} pages/s`);
  return seconds;
}

try {
  console.log(`${pages} pages of ${latency} ms, ${values.concurrency} tabs for each worker`);
  const gain = (await secondsWith(1)) / (await secondsWith(3));
  console.log(`Three workers are ${gain.toFixed(2)}x as fast as one (target: ${TARGET}x).`);
  if (gain < TARGET) process.exitCode = 1;
} finally {
  await Promise.all([place, site, ...workers].map((it) => it.close()));
  await redis.close();
  rmSync(store, { recursive: true });
}
