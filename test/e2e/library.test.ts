import { readFileSync } from 'node:fs';
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { API_DEFINITION, MARKUP_TITLE, supplySite } from '../fixtures/supply-site';
import { type DownloadingExtension, launchWithDownloads, sees } from './support/controls';
import { frameOf } from './support/frames';
import { checkScreen } from './support/screens';

const loaded = await serve({
  '/remote.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
  '/frame': '<p>Framed</p><script>window.ran = true</script>',
});
const linked = await serve({});
const { routes, state } = supplySite({
  loaded: loaded.url('/', 'cdn.test'),
  linked: linked.url('/', 'elsewhere.test'),
});
const site = await serve(routes);

let extension: DownloadingExtension;
let page: Page;
let first: string;

const crawl = async (name, settings = {}) =>
  (await extension.crawl(site.url(), { retries: 0, ...settings }, { name })).run.id;
const open = (hash) => page.goto(extension.url(`library.html${hash}`));
const texts = (selector) =>
  page.$$eval(selector, (all) =>
    all.filter((it) => it.checkVisibility()).map((it) => it.textContent),
  );
const titles = async () => (await texts('.list-row strong')).sort();
const see = (text) => sees(page, text);
const short = (path) => site.url(path).replace('http://', '');

/** Uses a control by keyboard alone. Its name is matched from the start. */
async function press(name: string, key: 'Enter' | ' ' = 'Enter') {
  await page.waitForFunction(
    (name) =>
      [
        ...(document.querySelector('dialog[open]') ?? document).querySelectorAll(
          'a, button, input',
        ),
      ].some((control) => {
        if (!(control.ariaLabel ?? control.textContent).startsWith(name) || control.ariaDisabled)
          return false;
        control.focus();
        return document.activeElement === control;
      }),
    {},
    name,
  );
  await page.keyboard.press(key);
}

async function downloaded(name: RegExp) {
  await expect.poll(() => extension.downloaded(name)).toBeDefined();
  return extension.downloaded(name);
}

async function openPage(runId, title) {
  await open(`#/runs/${runId}`);
  await press('Filter by title or URL');
  await page.keyboard.type(title);
  await press(title);
}

async function previewFrame() {
  const isLoaded = () => location.protocol === 'blob:' && document.readyState === 'complete';
  await expect.poll(async () => (await frameOf(page)).evaluate(isLoaded)).toBe(true);
  return frameOf(page);
}

beforeAll(async () => {
  extension = await launchWithDownloads();
  page = await extension.browser.newPage();
  page.setDefaultTimeout(90_000);
});

afterAll(async () => {
  await extension?.close();
  await Promise.all([site, loaded, linked].map((server) => server.close()));
});

test('an empty library says how to fill it, and a wrong address where to go', async () => {
  await open('');
  await see('Nothing has been captured yet');
  await checkScreen(page, 'library-empty');
  for (const [hash, text] of [
    ['#/compare', 'A comparison takes two runs'],
    ['#/storage', 'No run takes up room'],
    ['#/runs/unknown', 'This run is not in the library'],
    ['#/unknown', 'The library has no such screen'],
  ]) {
    await open(hash);
    await see(text);
  }
});

describe('a run', () => {
  beforeAll(async () => {
    first = await crawl('Harbor Supply', { screenshots: 'all' });
    await open('#/runs');
    await press('Harbor Supply');
  });

  test('lists its pages, and a title that is markup stays text', async () => {
    await expect.poll(titles).toEqual(expect.arrayContaining(['Home', '東京支店', MARKUP_TITLE]));
    expect(await page.$('main img, main b')).toBeNull();
    await checkScreen(page, 'library-run');
  });

  test('shows its pages as a tree that folds', async () => {
    await press('Site tree');
    await expect.poll(titles).toEqual(expect.arrayContaining(['stock', 'ropes', 'anchors']));
    await checkScreen(page, 'library-tree');
    await press('Contents of stock');
    await expect.poll(titles).not.toContain('ropes');
    await press('List');
  });

  test('names the pages that only a sitemap knew', async () => {
    await press('Sitemap only');
    await expect.poll(titles).toEqual(['Old catalogue']);
  });

  test('saves an API definition as it was served', async () => {
    await press('APIs');
    await press('Save');
    expect(readFileSync(await downloaded(/openapi\.json$/), 'utf8')).toBe(API_DEFINITION);
  });

  test('shows where a broken link was found, and retries it', async () => {
    await press('Broken links');
    await expect.poll(titles).toEqual([short('/backlog')]);
    await see(`Found on ${short('/stock/ropes')}`);
    state.hasBacklog = true;
    await press('Retry 1 failed');
    await see('No page matches');
    await press('Captured');
    await expect.poll(titles).toContain('Backlog');
    await extension.waitForRun(first);
  });

  test('sends a skipped command only when it is approved, and then once', async () => {
    const sent = () => site.requests.filter(({ url }) => url.includes('/delete'));
    await press('Skipped commands');
    await see('Setting: Allow');
    await press(short('/orders/7/delete'));
    await see('Lift the guard');
    await checkScreen(page, 'library-skipped');
    await page.goBack();
    expect(sent()).toEqual([]);
    await press(`Approve ${short('/orders/7/delete')}`);
    await expect.poll(sent).not.toEqual([]);
    await extension.waitForRun(first);
    expect(sent()).toHaveLength(1);
  });

  test('exports only the chosen pages', async () => {
    await press('All');
    await press(`Choose ${short('/stock/anchors')}`, ' ');
    await press('Export chosen');
    await press('ZIP');
    const files = await readZip(await downloaded(/\.zip$/));
    const pages = [...files.keys()].filter((name) => /^Rendered\/.*html$/.test(name));
    expect(pages).toEqual([expect.stringContaining('anchors')]);
    await press('Dismiss');
  });
});

test('search finds words in any script as they are typed, and marks them', async () => {
  await open('#/runs');
  await press('Search the text of pages');
  await page.keyboard.type('倉庫');
  await expect.poll(titles).toEqual(['東京支店']);
  await expect.poll(() => texts('mark')).toEqual(['倉庫']);
  await open('#/search?q=peculiar');
  await expect.poll(titles).toEqual([MARKUP_TITLE]);
  await open('#/search?q=harb');
  await see('Galvanised anchors');
  await checkScreen(page, 'library-search');
  await open('#/search?q=albatross');
  await see('No page has all of these words');
});

test('a previewed page runs, sends and loads nothing, in an origin of its own', async () => {
  const requestsBefore = loaded.requests.length;
  expect(loaded.requests.map(({ url }) => url)).toContain('/script');
  let connections = 0;
  for (const { server } of [loaded, linked]) {
    server.closeAllConnections();
    server.on('connection', () => connections++);
  }
  const tabs = (await extension.browser.pages()).length;

  // Narrow enough for the preview to be at full size, where the test's pointer finds its controls.
  await page.setViewport({ width: 700, height: 860 });
  await openPage(first, 'Lively');
  const frame = await previewFrame();
  const look = () => ({
    origin,
    ran: 'ran' in window,
    mode: document.compatMode,
    image: document.images[0].naturalWidth,
    fontSize: getComputedStyle(document.body).fontSize,
  });
  const sealed = { origin: 'null', ran: false, mode: 'BackCompat', image: 9, fontSize: '16px' };
  await expect.poll(() => frame.evaluate(look)).toEqual(sealed);
  for (const control of ['button', '#top', '#away']) {
    await frame.click(control);
    const hasFocus = (selector) => document.activeElement.matches(selector);
    await expect.poll(() => frame.evaluate(hasFocus, control)).toBe(true);
  }
  await checkScreen(page, 'library-preview');

  expect(await frame.evaluate(look)).toEqual(sealed);
  expect([loaded.requests.length, linked.requests, connections]).toEqual([requestsBefore, [], 0]);
  expect(await extension.browser.pages()).toHaveLength(tabs);
  // Its address is void, so it cannot be opened outside the sandbox.
  await expect(page.$eval('.preview iframe', ({ src }) => fetch(src))).rejects.toThrow();
});

test('neither a web page nor a script in its tab can command the background', async () => {
  const tab = await extension.browser.newPage();
  await tab.goto(site.url('/news'));
  expect(await tab.evaluate(() => typeof globalThis.chrome?.runtime?.sendMessage)).toBe(
    'undefined',
  );
  const askFromTab = async (url, message) => {
    const { id: tabId } = (await chrome.tabs.query({})).find((it) => it.url === url);
    const func = (message) => chrome.runtime.sendMessage(message).catch(() => null);
    const [{ result, error }] = await chrome.scripting.executeScript({
      target: { tabId },
      func,
      args: [message],
    });
    return error ?? result ?? null;
  };
  for (const message of [
    { command: 'run.list' },
    { command: 'run.delete', request: { runId: first } },
  ]) {
    expect(await page.evaluate(askFromTab, site.url('/news'), message)).toBeNull();
  }
  await tab.close();
  expect(await extension.send('run.list')).toMatchObject([{ id: first }]);
});

describe('a second run', () => {
  let second: string;
  beforeAll(async () => {
    state.isRenovated = true;
    second = await crawl('Renovated', { screenshots: 'all' });
  });

  test('is compared with the first', async () => {
    await open('#/runs');
    await see('Renovated');
    await checkScreen(page, 'library-runs');
    await press('Compare runs');
    await press('Added');
    await expect.poll(titles).toEqual(['News']);
    await press('Removed');
    await expect.poll(titles).toEqual(['Sale']);
    await press('Changed');
    await expect.poll(titles).toEqual(['Home', 'Ropes']);
    expect(await texts('.figure')).toEqual(Array(2).fill(expect.stringMatching(/^[\d.]+%$/)));
    await checkScreen(page, 'library-compare');
  });

  test('has its changes marked, beside a timeline with screenshots', async () => {
    await press('Ropes');
    await expect.poll(() => texts('.text :is(del, ins)')).toEqual(['plentiful ', 'sold out ']);
    const shown = () => page.$$eval('.timeline img', (all) => all.map((it) => it.naturalWidth > 0));
    await expect.poll(shown).toEqual([true, true]);
    await checkScreen(page, 'library-changes');
  });

  test('keeps a note on a version, and saves the version as one file', async () => {
    await page.type('textarea', 'Ask the buyer');
    const notes = async () => (await extension.table('captures', second)).map(({ note }) => note);
    await expect.poll(notes).toContain('Ask the buyer');
    await page.reload();
    await see('Ask the buyer');
    await press('Save as HTML');
    expect(readFileSync(await downloaded(/\.html$/), 'utf8')).toContain('sold out');
    await press('Dismiss');
  });

  test('reports nothing as removed when it was stopped early', async () => {
    const held = [];
    state.hold = (answer) => held.push(answer);
    const settings = { concurrency: 1, sitemap: false, retries: 0 };
    const { id } = await extension.send('run.start', {
      urls: [site.url()],
      settings,
      unattended: true,
    });
    await expect.poll(() => held).not.toEqual([]);
    await extension.send('run.stop', { runId: id });
    for (const answer of held) answer();
    expect((await extension.waitForRun(id)).run.status).toBe('stopped');

    await open(`#/compare?older=${second}&newer=${id}&show=removed`);
    await see('No page was removed');
    await press('Not compared');
    await expect.poll(titles).toEqual(expect.arrayContaining(['Backlog', 'Old catalogue']));
  });

  test('loses a deleted page with its words and its own data, but not a shared image', async () => {
    const stored = async () => (await extension.table('responses', second)).map(({ url }) => url);
    const [home, data, logo] = ['/', '/greeting.json', '/logo.svg'].map((path) => site.url(path));
    expect(await stored()).toEqual(expect.arrayContaining([home, data, logo]));
    await open(`#/search?q=ashore&run=${second}`);
    await expect.poll(titles).toEqual(['Home']);

    await open(`#/runs/${second}`);
    await press(`Choose ${short('')}`, ' ');
    await press('Delete chosen');
    await press('Delete 1 page');
    await press('Skipped');
    await see('Deleted from the library');
    expect(JSON.stringify(await extension.table('searchShards', second))).not.toContain('ashore');
    expect((await stored()).filter((url) => [home, data, logo].includes(url))).toEqual([logo]);
  });

  test('says so when a stored page is damaged', async () => {
    const { body } = (await extension.table('captures', second)).find(
      ({ title }) => title === 'News',
    );
    await extension.page.evaluate(
      (hash) => globalThis.dragline.db.storedBodies.where({ hash }).delete(),
      body,
    );
    await openPage(second, 'News');
    await see('This version cannot be shown');
  });

  test('is deleted from the storage screen, and the first still shows whole', async () => {
    await open('#/storage');
    await see('Renovated');
    await checkScreen(page, 'library-storage');
    await press('Delete Renovated');
    await press('Delete run');
    await expect.poll(titles).not.toContain('Renovated');
    expect(await extension.table('searchShards', second)).toEqual([]);

    await openPage(first, 'Anchors');
    const frame = await previewFrame();
    const colour = () =>
      frame.evaluate(() => getComputedStyle(document.querySelector('header')).color);
    await expect.poll(colour).toBe('rgb(255, 255, 255)');
  });
});
