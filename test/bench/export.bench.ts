import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { receiveFile } from '../../cli/output/receive-file';
import { launchExtension } from '../e2e/support/extension';
import { seedRun } from '../e2e/support/seed-run';
import { zipEntries } from '../fixtures/read-zip';
import { serveFolder } from '../fixtures/server';
import { watchMemory } from './peers/peak-memory';

const { values: options } = parseArgs({
  options: {
    site: { type: 'string', default: '/usr/share/doc/python3.11/html' },
    /** Crawls the site in tabs, so that a WACZ holds each page's snapshot beside its response. */
    render: { type: 'boolean', default: false },
    /** Generated files instead of the site: 5 GB in 200,000 unless told. Takes 16 GB of disk. */
    large: { type: 'boolean', default: false },
    files: { type: 'string', default: '200000' },
    format: { type: 'string', multiple: true, default: ['zip', 'wacz'] },
    /** Kept afterwards, and its run is used again. */
    profile: { type: 'string' },
  },
});
const FILE_BYTES = 25_000;
const files = Number(options.files);
const profile = options.profile ?? mkdtempSync(join(tmpdir(), 'dragline-bench-'));

async function fillStore(extension) {
  if (options.large) return seedRun(extension, { files, fileBytes: FILE_BYTES });
  const server = await serveFolder(options.site);
  const { run } = await extension.crawl(server.url(), { render: options.render });
  await server.close();
  return run.id;
}

/** The run's distinct bodies, uncompressed. An offline ZIP skips the served HTML among them. */
async function capturedBytes(extension, runId) {
  if (options.large) return files * FILE_BYTES;
  const rows = [
    ...(await extension.table('captures', runId)),
    ...(await extension.table('responses', runId)),
  ];
  return [...new Map(rows.map(({ body, size }) => [body, size])).values()].reduce((a, b) => a + b);
}

async function timeExport(extension, runId, format) {
  const start = performance.now();
  let job = await extension.send('export.start', { runId, format, delivery: 'hold' });
  while (job.state === 'writing') {
    await sleep(50);
    job = await extension.send('export.get', { jobId: job.id });
  }
  const seconds = (performance.now() - start) / 1000;
  if (job.state !== 'done' || job.problems.length > 0)
    throw new Error(job.error ?? job.problems[0]);
  return { seconds, jobId: job.id, ...job.files[0] };
}

async function peakWhile(extension, work) {
  const stop = watchMemory(extension.browser.process().pid);
  return { result: await work(), peak: stop() };
}

async function readBack(extension, { jobId, name, size }) {
  const path = join(profile, name);
  await receiveFile({ path, size }, (url) =>
    extension.page.evaluate(
      (...args) => globalThis.dragline.putHeldFile(...args),
      jobId,
      name,
      url,
    ),
  );
  let entries = 0;
  for await (const _ of zipEntries(path)) entries++;
  execFileSync('unzip', ['-tq', path]);
  rmSync(path);
  console.log(`  read back: ${size} bytes, ${entries} entries in yauzl, no error in unzip`);
}

const filler = await launchExtension({ profile });
const runId = (await filler.table('runs'))[0]?.id ?? (await fillStore(filler));
const bytes = await capturedBytes(filler, runId);
await filler.close();
console.log(`${(bytes / 1e6).toFixed(0)} MB of captured content`);

for (const format of options.format) {
  // A new browser each time, so that nothing is warm and no memory is left from before.
  const extension = await launchExtension({ profile });
  const idle = await peakWhile(extension, () => sleep(2000));
  const work = () => timeExport(extension, runId, format);
  // Sampling memory takes CPU, which the figure for a real site should not pay for.
  const { result, peak } = options.large
    ? await peakWhile(extension, work)
    : { result: await work(), peak: 0 };
  const memory = peak ? `, ${((peak - idle.peak) / 2 ** 20).toFixed(0)} MiB of extra memory` : '';
  const rate = (bytes / 1e6 / result.seconds).toFixed(0);
  console.log(
    `${format}: ${result.seconds.toFixed(1)} s, ${rate} MB/s, ${(result.size / 1e6).toFixed(0)} MB written${memory}`,
  );
  if (format === 'zip' || format === 'wacz') await readBack(extension, result);
  await extension.send('export.discard', { jobId: result.jobId });
  await extension.close();
}
if (!options.profile) rmSync(profile, { recursive: true });
