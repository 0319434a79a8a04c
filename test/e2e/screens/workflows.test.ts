import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type HeldSite, serveHeldSite } from '../../fixtures/held-site';
import {
  chooseFile,
  control,
  type DownloadingExtension,
  enter,
  focused,
  launchWithDownloads,
  press,
  sees,
  unfold,
} from '../support/controls';
import { checkScreen } from '../support/screens';

let ext: DownloadingExtension;
let site: HeldSite;
let page: Page;
beforeAll(async () => {
  [ext, site] = await Promise.all([launchWithDownloads(), serveHeldSite()]);
  page = await ext.browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.goto(ext.url('library.html#/workflows'));
});
afterAll(() => Promise.all([ext.close(), site.close()]));

const workflows = async () =>
  (await ext.table('workflows')).sort((a, b) => a.createdAt - b.createdAt);
const latestRun = async () => (await ext.send('run.list'))[0];

async function choose(action, workflow = 'Intranet') {
  await page.locator(`[aria-label="${workflow}"] [aria-label="More actions"]`).click();
  await press(page, action, 'menuitem');
}

test('a new workflow is made, and runs with live pictures', async () => {
  await press(page, 'I understand');
  await sees(page, 'No workflows yet');
  await checkScreen(page, 'no-workflows');
  await press(page, 'New workflow');
  await expect.poll(() => focused(page)).toBe('Name');
  await page.keyboard.type('Intranet');
  await enter(page, 'URL', site.url());
  await unfold(page, 'More settings');
  await enter(page, 'Tabs at once', '1', 'spinbutton');
  await enter(page, 'Timeout', '600', 'spinbutton');
  await enter(page, 'Proxy password', 'proxy-secret', 'password');
  await control(page, 'Schedule', 'combobox').fill('week');
  await checkScreen(page, 'workflow-editor');
  await press(page, 'Save workflow');
  await sees(page, 'Weekly, next on');

  site.hold();
  await press(page, 'Run');
  await sees(page, '2 captured of 11 found');
  await page.waitForFunction(() => document.querySelector('.live-tabs img')?.naturalWidth > 0);
});

test('pictures are asked for only while they are watched', async () => {
  await page.evaluate(() => {
    const sendMessage = chrome.runtime.sendMessage.bind(chrome.runtime);
    globalThis.asked = 0;
    chrome.runtime.sendMessage = (message, ...rest) => {
      if (message.command === 'run.live') globalThis.asked++;
      return sendMessage(message, ...rest);
    };
  });
  await page.waitForFunction('asked > 0');
  await press(page, 'Pages', 'tab');
  await page.waitForSelector('.live-tabs', { hidden: true });
  const askedSince = await page.evaluate(async () => {
    const before = globalThis.asked;
    // A timer of the page's own, longer than the pause between questions, cannot fire before theirs.
    await new Promise((resolve) => setTimeout(resolve, 1500));
    return globalThis.asked - before;
  });
  expect(askedSince).toBe(0);
  await press(page, 'Watch', 'tab');
});

test('an exclusion is previewed, applied and saved; more tabs are used and not saved', async () => {
  await enter(page, 'Exclude URLs that match', '/archive/(/');
  await sees(page, 'valid /regular expression/', '.problem');
  await enter(page, 'Exclude URLs that match', '/archive/\\d/');
  await sees(page, 'Drops 3 of ');
  await checkScreen(page, 'watch');
  await press(page, 'Add exclusion');
  await sees(page, '/archive/\\d/', '[aria-label="In force"]');

  expect(site.hits('/reports/')).toBe(1);
  await control(page, 'Tabs at once', 'combobox').fill('3');
  await expect.poll(() => site.hits('/reports/')).toBeGreaterThan(1);
  site.release();
  const { run } = await ext.waitForRun((await latestRun()).id);
  expect(run.counts.captured).toBe(6);
  expect(site.hits('/archive/')).toBe(0);
  expect((await workflows())[0].settings).toMatchObject({
    exclude: ['/archive/\\d/'],
    concurrency: 1,
  });
});

test('it runs again, and the two runs are compared', async () => {
  site.edition = (path) => (path === '/reports/2' ? 'Revised since.' : 'As first written.');
  await press(page, 'Workflows', 'link');
  await sees(page, 'Complete', '.workflow');
  await press(page, 'Run again');
  await sees(page, 'Complete', 'main:not(:has(.workflow))');
  await press(page, 'Compare', 'link');
  await sees(page, '/reports/2', '[aria-label="Changed pages"]');
  expect(await page.$$('[aria-label="Changed pages"] li')).toHaveLength(1);
  expect(site.hits('/archive/')).toBe(0);
});

test('it is saved to a file without its password, loaded, duplicated and deleted', async () => {
  await press(page, 'Workflows', 'link');
  await choose('Save to a file');
  await expect.poll(() => ext.downloaded(/\.json$/)).toBeDefined();
  const text = readFileSync(ext.downloaded(/\.json$/), 'utf8');
  expect(text).not.toContain('proxy-secret');

  const path = join(ext.scratch, 'workflow.json');
  writeFileSync(path, text.slice(0, -5));
  await chooseFile(page, 'Load from a file', path);
  await sees(page, 'not valid JSON');
  await unfold(page, '2 runs');
  await checkScreen(page, 'workflows');
  writeFileSync(path, text.replace('Intranet', 'Loaded'));
  await chooseFile(page, 'Load from a file', path);
  await press(page, 'Save workflow');
  await choose('Duplicate', 'Loaded');
  await sees(page, 'Loaded (copy)');
  const [original, loaded, copy] = await workflows();
  expect(loaded).toMatchObject({
    settings: original.settings,
    urls: original.urls,
    schedule: { every: 'week' },
  });
  expect(copy.schedule).toBeUndefined();

  await choose('Delete');
  await press(page, 'Delete the workflow');
  await expect.poll(workflows).toHaveLength(2);
  expect(await ext.send('run.list')).toHaveLength(2);
});

test('an alarm starts a scheduled run', async () => {
  const plan = { urls: [site.url('/about')] };
  const nextAt = Date.now() + 1000;
  const { id } = await ext.send('workflow.save', { plan, schedule: { every: 'hour', nextAt } });
  await expect.poll(latestRun).toMatchObject({ workflowId: id, status: 'complete' });
  expect((await workflows()).at(-1).schedule.nextAt).toBe(nextAt + 3_600_000);
});
