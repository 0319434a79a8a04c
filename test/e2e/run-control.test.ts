import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { serve } from '../fixtures/server';
import { launchExtension } from './support/extension';
import { capturedPaths, entryAt, linksTo, markupAt, NO_SURVEY, webTabs } from './support/results';
import { seedRun } from './support/seed-run';

const PAGES = ['/1', '/2', '/held', '/4', '/5'];
const profile = mkdtempSync(join(tmpdir(), 'dragline-profile-'));

let ext;
let site;
let held;

beforeAll(async () => {
  ext = await launchExtension({ profile });
});
beforeEach(async () => {
  held = { responses: [], isOpen: false };
  site = await serve((request, response) => {
    const body = `<link rel="icon" href="data:,">Page ${request.url} of ${site.port} ${linksTo(PAGES)}`;
    if (request.url === '/held' && !held.isOpen) held.responses.push(() => response.end(body));
    else response.end(body);
  });
});
afterEach(() => site.close());
afterAll(async () => {
  await ext?.close();
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
});

/** Starts a crawl in one tab, and waits until it is stuck on the third of five pages. */
async function startUntilHeld(urls = [site.url('/')]) {
  const settings = { ...NO_SURVEY, concurrency: 1, timeout: 600 };
  const { id } = await ext.send('run.start', { urls, settings });
  await expect.poll(() => held.responses.length).toBe(1);
  return id;
}

function letGo() {
  held.isOpen = true;
  for (const answer of held.responses.splice(0)) answer();
}

const crawlTabs = async () => (await webTabs(ext)).filter(({ groupId }) => groupId >= 0);

async function expectWhole(runId) {
  const result = await ext.waitForRun(runId);
  expect(result.run).toMatchObject({
    status: 'complete',
    counts: { captured: 6, versions: 6, queued: 0 },
  });
  for (const path of PAGES) expect(await markupAt(ext, result, path)).toContain(`Page ${path} `);
  expect(site.requests.filter(({ url }) => url === '/1')).toHaveLength(1);
  expect(await crawlTabs()).toEqual([]);
  expect(await ext.table('privateValues', runId)).toEqual([]);
}

test('Stop finishes the current page and lists the rest as skipped', async () => {
  const runId = await startUntilHeld();
  await ext.send('run.stop', { runId });
  letGo();
  const result = await ext.waitForRun(runId);
  expect([result.run.status, capturedPaths(result)]).toEqual([
    'stopped',
    ['/', '/1', '/2', '/held'],
  ]);
  expect(entryAt(result, '/5')).toMatchObject({ outcome: 'skipped', reason: 'stopped' });
});

test('Pause keeps the queue, and a second run waits its turn', async () => {
  const runId = await startUntilHeld();
  const second = await ext.send('run.start', { urls: [site.url('/2')], settings: { depth: 0 } });
  expect((await ext.send('run.get', { runId: second.id })).status).toBe('waiting');
  await ext.send('run.pause', { runId });
  letGo();
  expect((await ext.waitForRun(second.id)).run.status).toBe('complete');
  expect(await ext.send('run.get', { runId })).toMatchObject({
    status: 'paused',
    counts: { queued: 2 },
  });
  await ext.send('run.resume', { runId });
  await expectWhole(runId);
});

test('Cancel all ends at once and leaves only the record', async () => {
  const bodies = (await ext.table('storedBodies')).length;
  const runId = await startUntilHeld();
  await ext.send('run.cancel', { runId });
  const { run, ...rest } = await ext.waitForRun(runId);
  expect(run).toMatchObject({
    status: 'cancelled',
    settings: { timeout: 600 },
    counts: { captured: 0 },
  });
  expect(rest).toEqual({ entries: [], captures: [], responses: [] });
  expect([(await ext.table('storedBodies')).length, await crawlTabs()]).toEqual([bodies, []]);
});

test('Skip site moves on to the next site', async () => {
  const other = await serve({ '/': 'Other' });
  const runId = await startUntilHeld([site.url('/'), other.url('/')]);
  await ext.send('run.skipSite', { runId });
  const result = await ext.waitForRun(runId);
  await other.close();
  expect(entryAt(result, '/held')).toMatchObject({ outcome: 'skipped', reason: 'site-skipped' });
  expect(result.entries.at(-1)).toMatchObject({ url: other.url('/'), outcome: 'captured' });
});

test('an exclusion added during the run drops what is queued', async () => {
  const runId = await startUntilHeld();
  await ext.send('run.exclude', { runId, pattern: '/\\/5$/' });
  letGo();
  expect(entryAt(await ext.waitForRun(runId), '/5')).toMatchObject({ reason: 'excluded' });
  expect(site.requests.map(({ url }) => url)).not.toContain('/5');
});

test('closing a crawl tab loses nothing', async () => {
  const runId = await startUntilHeld();
  held.isOpen = true;
  await ext.page.evaluate((id) => chrome.tabs.remove(id), (await crawlTabs())[0].id);
  await expectWhole(runId);
});

test('after a killed worker the run goes on by itself', async () => {
  const runId = await startUntilHeld();
  held.isOpen = true;
  await ext.killBackground();
  // Any event starts the worker again. This spares waiting for its alarm.
  await ext.page.evaluate(() => chrome.alarms.create('watchdog', { when: Date.now() }));
  await expectWhole(runId);
});

async function killAndStartBrowser() {
  const gone = new Promise((resolve) => ext.browser.process().once('exit', resolve));
  ext.browser.process().kill('SIGKILL');
  await gone;
  ext = await launchExtension({ profile });
}

test('a browser that is killed amid two writes keeps the library', async () => {
  const runId = await seedRun(ext, { pages: 3, files: 0, fileBytes: 0 });
  await ext.page.evaluate(async () => {
    const { db } = globalThis.dragline;
    const writeForEver = (table, row, onWrite = () => {}) =>
      void db.transaction('rw', table, async () => {
        for (;;) await table.put(row).then(() => table.count().then(onWrite));
      });
    await new Promise((resolve) => {
      let writes = 0;
      writeForEver(db.log, { id: 1e9, runId: 'unfinished' }, () => ++writes === 50 && resolve(0));
      writeForEver(db.sites, { runId: 'unfinished', index: 0 });
    });
  });
  await killAndStartBrowser();
  expect(await ext.table('captures', runId)).toHaveLength(3);
  expect(await ext.table('log', 'unfinished')).toEqual([]);
});

test('after a killed browser the run is whole so far, and resumes', async () => {
  const runId = await startUntilHeld();
  held.isOpen = true;
  await killAndStartBrowser();
  const run = await ext.send('run.get', { runId });
  expect(run).toMatchObject({
    status: 'paused',
    notices: [{ kind: 'interrupted' }],
    counts: { captured: 3 },
  });
  await ext.send('run.resume', { runId });
  await expectWhole(runId);
});
