import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type HeldSite, serveHeldSite } from '../../fixtures/held-site';
import { readZip } from '../../fixtures/read-zip';
import { serve } from '../../fixtures/server';
import { SIGN_IN_FORM } from '../../fixtures/signed-in-site';
import {
  chooseFile,
  control,
  type DownloadingExtension,
  enter,
  focused,
  keepDrawn,
  launchWithDownloads,
  opened,
  openPopup,
  press,
  sees,
  unfold,
} from '../support/controls';
import { IN_FIREFOX } from '../support/firefox';
import { checkScreen } from '../support/screens';

const STARTED_UPLOAD =
  '<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>';

let ext: DownloadingExtension;
let site: HeldSite;
let tab: Page;
beforeAll(async () => {
  [ext, site] = await Promise.all([launchWithDownloads(), serveHeldSite()]);
  tab = await ext.browser.newPage();
});
afterAll(() => Promise.all([ext.close(), site.close()]));

const latestRun = async () => (await ext.send('run.list'))[0];
const badge = () => ext.page.evaluate(() => chrome.action.getBadgeText({}));
const hasStatus = (page, label) => sees(page, label, '.run-heading .status');

describe('the side panel', () => {
  let panel: Page;
  const listed = () =>
    panel.$$eval('[aria-label="Start list"] li', (rows) => rows.map((row) => row.textContent));

  test('opens from the popup, and says first what is recorded', async () => {
    const popup = await openPopup(ext);
    await sees(popup, 'Before your first capture');
    // The popup closes itself, which can cut the click's reply short.
    panel = await opened(ext, 'sidepanel.html', () => press(popup, 'Side panel').catch(() => {}));
    await sees(panel, 'Captures stay in this browser');
    expect(await panel.$('::-p-aria(Start capture)')).toBeNull();
    await checkScreen(panel, 'first-use');
    await press(panel, 'I understand');
    await press(panel, 'Start capture');
    await sees(panel, 'Add at least one URL.');
  });

  test('takes URLs typed, pasted and imported, and names what it cannot use', async () => {
    await enter(panel, 'URL', 'ftp://files.test/');
    await press(panel, 'Add URL');
    await sees(panel, 'ftp', '.problem');
    await enter(panel, 'URL', 'https://typed.test/');
    await panel.keyboard.press('Enter');
    await panel.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', 'https://typed.test/\r\nhttps://pasted.test/\r\n');
      // Firefox's ClipboardEvent would drop the data.
      document.activeElement.dispatchEvent(Object.assign(new Event('paste'), { clipboardData }));
    });
    await sees(panel, 'Added 1 URL.');
    const csv = join(ext.scratch, 'list.csv');
    writeFileSync(csv, `\ufeffName;URL\r\nSite;${site.url()}\r\nNone;to be decided\r\n`);
    await chooseFile(panel, 'Import CSV', csv);
    await sees(panel, 'Line 3');
    expect(await listed()).toEqual(['https://typed.test/', 'https://pasted.test/', site.url()]);
    await checkScreen(panel, 'list');

    await press(panel, 'Export CSV');
    await expect.poll(() => ext.downloaded(/urls\.csv$/)).toBeDefined();
    expect(readFileSync(ext.downloaded(/urls\.csv$/), 'utf8')).toContain('https://pasted.test/');
    await press(panel, 'Remove URL');
    await press(panel, 'Remove URL');
    await expect.poll(listed).toEqual([site.url()]);
    expect(await focused(panel)).toBe('URL');
  });

  test('refuses a bad setting, and asks before POST forms and before a proxy', async () => {
    await enter(panel, 'Depth', '-1', 'spinbutton');
    await press(panel, 'Start capture');
    await sees(panel, 'The setting “Depth” must be a whole number from 0 to 1000.');
    await enter(panel, 'Depth', '3', 'spinbutton');
    await unfold(panel, 'More settings');
    await unfold(panel, 'When a run ends');
    await control(panel, 'Submit forms', 'combobox').fill('all');
    await enter(panel, 'Proxy', `127.0.0.1:${site.port}`);
    const text = await panel.$eval('body', (body) => body.textContent);
    expect(text.includes('In Firefox, manual capture changes the header only')).toBe(IN_FIREFOX);
    await press(panel, 'Upload the files', 'checkbox');
    await checkScreen(panel, 'settings');
    await press(panel, 'Upload the files', 'checkbox');

    await press(panel, 'Start capture');
    await sees(panel, 'create, change or delete data', 'dialog');
    expect(await focused(panel)).toBe('Go back');
    await checkScreen(panel, 'confirm');
    // In Firefox a proxy carries the run alone, so there is no second question.
    if (!IN_FIREFOX) {
      await press(panel, 'Submit POST forms');
      await sees(panel, 'all its tabs and windows', 'dialog');
    }
    await panel.keyboard.press('Escape');
    await expect.poll(() => focused(panel)).toBe('Start capture');
    expect(await ext.send('run.list')).toEqual([]);
    await press(panel, 'Reset 3 changed');
  });

  test('starts a crawl and shows how it goes, with the count on the badge', async () => {
    await enter(panel, 'Tabs at once', '1', 'spinbutton');
    await enter(panel, 'Timeout', '600', 'spinbutton');
    await enter(panel, 'Output folder', 'Audits');
    await press(panel, 'CSV', 'checkbox');
    await unfold(panel, 'More settings');
    site.hold();
    await press(panel, 'Start capture');
    await hasStatus(panel, 'Running');
    await sees(panel, '2 captured of 11 found');
    await sees(panel, '/archive/2', '[aria-label="Upcoming pages"]');
    await expect.poll(badge).toBe('2');
    await checkScreen(panel, 'running');

    await press(panel, 'Queue', 'tab');
    await panel.keyboard.press('ArrowRight');
    await sees(panel, '<b>Home</b>', '[aria-label="Latest captures"]');
    await panel.keyboard.press('ArrowRight');
    await unfold(panel, 'On another domain');
    await sees(panel, 'The setting Further domains changes this.');
    await checkScreen(panel, 'missed');
  });

  test('stops it, keeping the captures, and writes the chosen format into the folder', async () => {
    await expect.poll(() => site.hits('/reports/')).toBe(1);
    await press(panel, 'Stop');
    await hasStatus(panel, 'Stopping');
    site.release();
    await hasStatus(panel, 'Stopped');
    await sees(panel, '3 captured of 11 found');
    await expect.poll(badge).toBe('');
    expect(readFileSync(ext.downloaded(/^Audits.*\.csv$/), 'utf8')).toContain(site.url('/about'));
  });

  test('visits a skipped command only when that is approved', async () => {
    expect(site.hits('/items/7/delete')).toBe(0);
    await press(panel, 'Approve');
    await sees(panel, '4 captured');
    expect(site.hits('/items/7/delete')).toBe(1);
    await ext.waitForRun((await latestRun()).id);
  });

  test('exports a ZIP to a download, by keyboard', async () => {
    // The tab that stands in for Firefox's sidebar has the keyboard only in front.
    if (IN_FIREFOX) await panel.bringToFront();
    await (await control(panel, 'Export').waitHandle()).focus();
    await panel.keyboard.press('Enter');
    await expect.poll(() => focused(panel)).toBe('ZIP');
    await panel.keyboard.press('Enter');
    await sees(panel, '.zip');
    await sees(panel, '.csv', '.run-card .banner');
    const pages = (await readZip(ext.downloaded(/\.zip$/))).get('pages.jsonl');
    expect(String(pages).match(/"outcome":"captured"/g)).toHaveLength(4);
    await press(panel, 'Export CSV');
    await expect.poll(() => ext.downloaded(/^127.*\.csv$/)).toBeDefined();
    expect(readFileSync(ext.downloaded(/^127.*\.csv$/), 'utf8')).toContain('/items/7/delete');
    await press(panel, 'Log', 'tab');
    await checkScreen(panel, 'ended');
  });

  test('raises the page limit and goes on; pauses; cancels only when confirmed', async () => {
    await enter(panel, 'Page limit', '1', 'spinbutton');
    site.hold();
    await press(panel, 'Start capture');
    await enter(panel, 'New page limit', '50', 'spinbutton');
    await press(panel, 'Raise and resume');
    await sees(panel, '2 captured of 11 found');
    await press(panel, 'Pause');
    await hasStatus(panel, 'Paused');
    await press(panel, 'Cancel all');
    await press(panel, 'Go back');
    expect((await latestRun()).status).toBe('paused');
    await press(panel, 'Cancel all');
    await press(panel, 'Discard the run');
    await hasStatus(panel, 'Cancelled');
    site.release();
    const { id } = await latestRun();
    await expect.poll(() => ext.table('captures', id)).toEqual([]);
  });

  test('says why an upload failed, and repeats it to the mended target', async () => {
    const storage = await serve(({ url }, response) => {
      if (url.startsWith('/right/'))
        return response.writeHead(200, { etag: '"1"' }).end(STARTED_UPLOAD);
      response.writeHead(404).end('<Error><Code>NoSuchBucket</Code></Error>');
    });
    onTestFinished(() => storage.close());
    await press(panel, 'Upload the files', 'checkbox');
    await enter(panel, 'Endpoint', storage.origin);
    await enter(panel, 'Bucket', 'wrong');
    await press(panel, 'Start capture');
    await sees(panel, 'Enter the access key ID');
    await enter(panel, 'Access key ID', 'key-id');
    await enter(panel, 'Secret access key', 'key-secret', 'password');
    await press(panel, 'Start capture');
    await sees(panel, 'CSV export failed');
    await checkScreen(panel, 'upload-failed');

    await enter(panel, 'Bucket', 'right');
    await press(panel, 'Test the connection');
    await sees(panel, 'The bucket accepts these keys.');
    await press(panel, 'Try again');
    await expect
      .poll(() =>
        storage.requests
          .filter(({ url }) => url.startsWith('/right/'))
          .map(({ body }) => body)
          .join(),
      )
      .toContain(site.url());
    await sees(panel, 'and uploaded it to right');
    await press(panel, 'Upload the files', 'checkbox');
    await enter(panel, 'Page limit', '100', 'spinbutton');
  });

  test('says when the user is needed, leads to the tab, and skips the site', async () => {
    const walled = await serve({ '/': SIGN_IN_FORM });
    onTestFinished(() => walled.close());
    const urls = [walled.url('/', 'walled.test'), site.url('/about')];
    const { id } = await ext.send('run.start', { urls, settings: { timeout: 600 } });
    await hasStatus(panel, 'Needs you');
    await expect.poll(badge).toBe('!');
    await checkScreen(panel, 'needs-you');

    await tab.bringToFront();
    if (IN_FIREFOX) await keepDrawn(ext, 'sidepanel.html');
    await press(panel, 'Go to the tab');
    const inFront = () => ext.page.evaluate(() => chrome.tabs.query({ active: true }));
    await expect.poll(inFront).toMatchObject([{ url: urls[0] }]);
    await press(panel, 'Skip site');
    expect((await ext.waitForRun(id)).captures.at(-1).url).toBe(urls[1]);
    await tab.bringToFront();
  });
});

describe('the popup', () => {
  test('says when a tab cannot be captured', async () => {
    const popup = await openPopup(ext);
    await sees(popup, 'Open a site to capture it');
    await checkScreen(popup, 'popup-no-site');
    await popup.close();
  });

  test('crawls the current site, with the panel’s settings, and stops', async () => {
    await tab.goto(site.url());
    site.hold();
    const popup = await openPopup(ext);
    await sees(popup, `127.0.0.1:${site.port}`);
    await checkScreen(popup, 'popup-start');
    await press(popup, 'Crawl this site');
    await sees(popup, '2 captured of 11 found');
    await checkScreen(popup, 'popup-running');
    await press(popup, 'Stop');
    site.release();
    await hasStatus(popup, 'Stopped');
    expect(await latestRun()).toMatchObject({ manual: false, settings: { maxPages: 100 } });
    await popup.close();
  });

  test('records the tab, offers a domain that is out of scope, and goes automatic', async () => {
    let popup = await openPopup(ext);
    await press(popup, 'Start capture');
    await sees(popup, 'This page is saved.');
    await press(popup, 'Capture now');
    await sees(popup, '2 versions of 1 page');
    await popup.close();

    await tab.goto(site.url('/about', 'other.test'));
    popup = await openPopup(ext);
    await sees(popup, 'Not recording');
    await checkScreen(popup, 'popup-out-of-scope');
    await press(popup, `Include other.test:${site.port}`);
    await sees(popup, '3 versions of 2 pages');
    await press(popup, 'Go automatic');
    const { captures } = await ext.waitForRun((await latestRun()).id);
    expect(captures.map(({ url }) => url)).toContain(site.url('/archive/2'));
  });

  test('has keyboard shortcuts that the browser accepts', async () => {
    const commands = await ext.page.evaluate(() => chrome.commands.getAll());
    expect(
      commands
        .filter(({ shortcut }) => shortcut)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['capture-now', 'start-stop']);
  });
});

test('the side panel asks before it sends a failed form again', async () => {
  const shop = await serve({
    '/': '<form method="post" action="/order"><button>Go</button></form>',
    '/order': (_, response) => response.writeHead(500).end('Sorry'),
  });
  onTestFinished(shop.close);
  const orders = () => shop.requests.filter(({ method }) => method === 'POST').length;
  await ext.crawl(shop.url(), { submitForms: 'all', render: false });
  const panel = await ext.browser.newPage();
  await panel.goto(ext.url('sidepanel.html'));
  await panel.locator('[role=tab]::-p-text(Missed)').click();
  await unfold(panel, 'The server answered with an error');
  await press(panel, 'Try again');
  await sees(panel, 'Send again?');
  expect(orders()).toBe(1);
  await press(panel, 'Send again');
  await expect.poll(orders).toBe(2);
});
