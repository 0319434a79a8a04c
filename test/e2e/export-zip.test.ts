import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { unpackZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { redirectTo } from './support/results';
import { seedRun } from './support/seed-run';

const HOSTILE_TITLE = '</noscript><img src=x onerror="document.title=1"> =cmd|"x" & more';
const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';

let extension: Extension;
let page: Page;
beforeAll(async () => {
  extension = await launchExtension();
  page = await extension.browser.newPage();
});
afterAll(() => extension.close());

/** Unzips a run's export, checks its checksums, and gives the address of its contents page. */
async function unzipped(runId) {
  const [path] = await extension.exportRun(runId, 'zip');
  const { folder: cwd } = await unpackZip(path);
  execFileSync('sha256sum', ['--check', '--quiet', 'SHA256SUMS'], { cwd });
  return pathToFileURL(join(cwd, 'index.html')).href;
}

const rows = () => page.$$eval('#rows > li h2', (all) => all.map((it) => it.textContent));
const follow = (selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);

describe('a ZIP opened from disk with the server off', () => {
  let contents: string;
  beforeAll(async () => {
    const site = await serve({
      '/': `<title>Home</title><link rel=stylesheet href="/style?v=1"><img src="/logo">
        <a id=odd href="/日本/a%23b 100%25?q=(1)">Odd</a> <a id=moved href="/old#end">Moved</a>
        <a href="/new">New</a> <a href="/gone">Gone</a> <a href="/logout">Sign out</a>`,
      '/style': (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/css' }).end('a { color: rgb(1, 2, 3) }'),
      '/logo': redirectTo('/img/logo.svg'),
      '/img/logo.svg': LOGO,
      '/%E6%97%A5%E6%9C%AC/a%23b%20100%25': `<title>${HOSTILE_TITLE}</title><a href="/">Home</a>`,
      '/old': redirectTo('/new'),
      '/new': '<title>New</title><p id=end>Here',
    });
    const { run } = await extension.crawl(site.url('/', 'site.test'), { retries: 0 });
    await site.close();
    contents = await unzipped(run.id);
  });

  it('has its styles and images, and its pages link to each other', async () => {
    await page.goto(contents);
    await follow('#rows a');
    expect(await page.$eval('a', (link) => getComputedStyle(link).color)).toBe('rgb(1, 2, 3)');
    expect(await page.$eval('img', (image) => image.naturalWidth)).toBe(7);
    await follow('#odd');
    expect(await page.title()).toBe(HOSTILE_TITLE);
    await follow('a');
    await follow('#moved');
    expect(await page.$eval(':target', (it) => it.textContent)).toBe('Here');
  });

  it('searches and filters its contents, where a title stays text', async () => {
    await page.goto(contents);
    await page.type('[type=search]', '"X" & ONERROR');
    expect(await rows()).toEqual([HOSTILE_TITLE]);
    expect(await page.$('img')).toBeNull();

    await page.goto(contents);
    await page.click('label:has([value=failed])');
    expect(await page.$eval('#rows', (it) => it.textContent)).toMatch(
      /\/gone.*error.*404.*Found on/,
    );
    await page.type('[type=search]', 'logout');
    expect(await page.$eval('#empty', (it) => it.checkVisibility())).toBe(true);
  });

  it.each(['light', 'dark'])('has accessible contents that fit 320 px (%s)', async (value) => {
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
    await page.setViewport({ width: 320, height: 600 });
    await page.goto(contents);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    expect(violations.map(({ id }) => id)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      320,
    );
  });

  it('lists everything without scripts too', async () => {
    // A DOMParser reads a page as a browser does that has scripts turned off.
    const listed = await page.evaluate(
      (html) =>
        new DOMParser().parseFromString(html, 'text/html').querySelector('noscript ul').textContent,
      readFileSync(new URL(contents), 'utf8'),
    );
    expect(listed).toMatch(/Home.*logout/s);
  });
});

it('shows a long contents list as it is scrolled, and searches all of it', async () => {
  await page.goto(await unzipped(await seedRun(extension, { pages: 450 })));
  expect(await rows()).toHaveLength(200);
  await page.$eval('#more', (more) => more.scrollIntoView());
  await expect.poll(async () => (await rows()).length).toBe(400);
  await page.type('[type=search]', 'page-449');
  expect(await rows()).toEqual(['Page 449']);
});
