import { createHash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { linksTo, NO_SURVEY } from '../e2e/support/results';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { check, checkNone } from './support/checks';
import { readOptions } from './support/options';
import { seededRandom } from './support/random';
import { checkStore } from './support/store-checks';
import { type Target, Victim } from './support/victim';

const options = readOptions({
  kills: 50,
  pages: 40,
  seed: 1,
  targets: ['browser', 'worker', 'tab', 'renderer'],
  phases: ['crawl', 'export', 'delete'],
});
/** Past a page's timeout and its retry, waiting is a stall. */
const STALL_MS = 45_000;
const PATIENCE_MS = 150_000;
const CRAWL_KILLS = 3;
const random = seededRandom(options.seed);
const drawTarget = (hasTabs = false) => {
  const targets = options.targets.filter((it) => hasTabs || it === 'browser' || it === 'worker');
  return targets[Math.floor(random() * targets.length)] as Target | undefined;
};
const victim = new Victim();
let kills = 0;
let longestStillMs = 0;

/** /ROUND/N is a page with a picture of its own, and one that all rounds share. */
const site = await serve(({ url }, response) => {
  const [, round, name] = url.split('/');
  if (url.endsWith('.png')) {
    const bytes = createHash('shake256', { outputLength: 200_000 }).update(url).digest();
    return response.writeHead(200, { 'content-type': 'image/png' }).end(bytes);
  }
  const children = [1, 2, 3].map((it) => Number(name) * 3 + it).filter((it) => it < options.pages);
  response.end(`<link rel="icon" href="data:,"><title>${url}</title><p>Page ${url}.
    <img src="${name}.png"><img src="/shared/${name}.png">
    ${linksTo(children.map((it) => `/${round}/${it}`))}`);
});

async function until(what: string, look) {
  let still = { since: Date.now(), requests: 0 };
  for (const latest = Date.now() + PATIENCE_MS; Date.now() < latest; await sleep(15)) {
    const found = await look();
    if (found) return found;
    const requests = site.requests.length;
    if (requests !== still.requests) still = { since: Date.now(), requests };
    longestStillMs = Math.max(longestStillMs, Date.now() - still.since);
  }
  const {
    id: runId,
    status,
    counts,
    notices,
  } = (await victim.ext.table('runs')).sort((a, b) => b.createdAt - a.createdAt)[0];
  const state = { status, counts, notices, live: await victim.ext.send('run.live', { runId }) };
  throw new Error(`It never happened that ${what}. The latest run: ${JSON.stringify(state)}`);
}

/** Reads the store itself, because a message would wake a killed worker. */
const stored = (table: string, id: string) =>
  victim.ext.page.evaluate((table, id) => globalThis.dragline.db[table].get(id), table, id);

/** Only a kill that meets unfinished work counts. */
async function kill(phase: string, target: Target | undefined, isUnderWay: boolean) {
  const pick = random();
  if (!target || !options.phases.includes(phase) || !isUnderWay || kills >= options.kills) return;
  if (await victim.kill(target, pick)) console.log(`${++kills}: the ${target}, during ${phase}`);
}

async function crawl(round: string, render: boolean, killCount: number) {
  const settings = {
    ...NO_SURVEY,
    render,
    retries: CRAWL_KILLS,
    delay: render || !killCount ? 0 : 20,
  };
  const request = { urls: [site.url(`/${round}/0`)], settings, unattended: true };
  const { id: runId } = await victim.ext.send('run.start', request);
  const moments = Array.from({ length: killCount }, () => Math.floor(random() * options.pages));
  for (const moment of moments.sort((a, b) => a - b)) {
    await until(
      'the crawl went on',
      async () => (await stored('runs', runId)).counts.captured >= moment,
    );
    await sleep(random() * 50);
    const reported = await victim.ext.table('captures', runId);
    const target = drawTarget(render);
    await kill('crawl', target, reported.length < options.pages);
    const kept = new Map((await victim.ext.table('captures', runId)).map((it) => [it.id, it.body]));
    checkNone(
      reported.filter(({ id, body }) => kept.get(id) !== body),
      'no reported page is lost',
    );
    await checkStore(victim.ext);
    if (target === 'browser' && (await victim.ext.send('run.get', { runId })).status === 'paused') {
      await victim.ext.send('run.resume', { runId, unattended: true });
    }
  }
  await until('the crawl ended', async () => (await stored('runs', runId)).endedAt);
  const { run, entries, captures } = await victim.ext.waitForRun(runId);
  check(run.status === 'complete', 'the crawl is completed', [run.status, run.notices]);
  checkNone(
    entries.filter((it) => it.outcome !== 'captured' || it.reason),
    'every page is captured',
  );
  const sizes = [captures.length, new Set(captures.map(({ url }) => url)).size];
  check(
    sizes.every((size) => size === options.pages),
    'each page is stored once',
    sizes,
  );
  return runId;
}

async function checkArchive(path: string) {
  const files = await readZip(path).catch((error) =>
    check(false, `${path} is whole`, error.message),
  );
  if (!files) return;
  const lines = jsonLines(files.get('pages.jsonl'));
  const isThere = ({ url, path }) =>
    String(files.get(path)).includes(`Page ${new URL(url).pathname}.`);
  check(lines.length === options.pages && lines.every(isThere), 'the ZIP holds each page once');
  const pictures = [...files].filter(
    ([name, bytes]) => name.endsWith('.png') && bytes.length === 200_000,
  );
  check(pictures.length === 2 * options.pages, 'the ZIP holds each picture', pictures.length);
}

async function exportRun(runId: string, killAfterMs?: number) {
  const { id } = await victim.ext.send('export.start', {
    runId,
    format: 'zip',
    delivery: 'download',
  });
  const startedAt = Date.now();
  const isWriting = async () => (await stored('exportJobs', id)).state === 'writing';
  if (killAfterMs !== undefined) {
    await sleep(killAfterMs);
    await kill('export', drawTarget(), await isWriting());
  }
  await until('the export ended', async () => !(await isWriting()));
  const tookMs = Date.now() - startedAt;
  const { state, error } = await stored('exportJobs', id);
  check(state === 'done', 'the export is finished', [state, error]);
  const names = readdirSync(victim.ext.downloads).filter((name) => name.endsWith('.zip'));
  check(names.length === 1, 'the export is saved once', names);
  for (const path of names.map((name) => join(victim.ext.downloads, name))) {
    await checkArchive(path);
    rmSync(path);
  }
  return tookMs;
}

async function deleteRun(runId: string, killAfterMs?: number) {
  // A kill leaves it without an answer.
  victim.ext.send('run.delete', { runId }).catch(() => {});
  await until(
    'the deletion began',
    async () => (await stored('runs', runId))?.discarding ?? !(await stored('runs', runId)),
  );
  const startedAt = Date.now();
  if (killAfterMs !== undefined) {
    await sleep(killAfterMs);
    await kill('delete', drawTarget(), !!(await stored('runs', runId)));
  }
  await until('the run was deleted', async () => !(await stored('runs', runId)));
  const tookMs = Date.now() - startedAt;
  await checkStore(victim.ext);
  return tookMs;
}

await victim.start();
try {
  // It shares bodies with every run that is deleted, and must be whole at the end.
  const bystander = await crawl('bystander', false, 0);
  const exportMs = await exportRun(bystander);
  const deleteMs = await deleteRun(await crawl('trial', false, 0));
  const killsCrawls = options.phases.includes('crawl');
  for (let round = 0; kills < options.kills && round < 2 * options.kills; round++) {
    const runId = await crawl(
      `round-${round}`,
      killsCrawls && round % 3 < 2,
      killsCrawls ? CRAWL_KILLS : 0,
    );
    await exportRun(runId, random() * exportMs);
    await deleteRun(runId, random() * deleteMs);
  }
  check(kills === options.kills, 'every kill met unfinished work', kills);
  await exportRun(bystander);
  console.log(`The longest standstill was ${(longestStillMs / 1000).toFixed(1)} s.`);
  check(longestStillMs < STALL_MS, 'nothing stalls');
} finally {
  await Promise.all([victim.close(), site.close()]);
}
