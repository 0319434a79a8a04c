import { resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { endRecordings, following, pageAt, record, recordTab, tabIdOf } from './support/recording';

const NO_PICTURES = { screenshots: 'off' };

const PDF = '%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF';

const PAGES = {
  '/form': `<link rel=stylesheet href=/look.css><input id=draft>
    <a id=tab href=/opened?tab target=_blank>Tab</a>
    <button id=window onclick="window.open('/opened?window', '', 'popup')">Window</button>`,
  '/look.css': 'body { color: teal }',
  '/opened': (request, response) => response.end(`<p>Opened ${request.url.split('?')[1]}</p>`),
  '/host': (request, response) =>
    response.end(
      `<p>Page of ${request.headers.host}</p><script>fetch('/data?0').then((it) => it.text())</script>`,
    ),
  '/managed': `<input id=user><button id=load>Load</button><button id=dismiss>Dismiss</button><p id=out></p>
    <script>
      let count = 0;
      load.onclick = async () => (out.textContent = await (await fetch('/data?' + ++count)).text());
    </script>`,
  '/data': (request, response) => response.end(`Reply ${request.url.split('?')[1]}`),
  '/shelf': '<a id=paper href=/paper>Paper</a>',
  '/paper': (_, response) => response.setHeader('content-type', 'application/pdf').end(PDF),
  '/silent': () => {},
  '/reset': (_, response) => response.socket.resetAndDestroy(),
  '/broken': ({ url }, response) => {
    const type = url.split('?')[1];
    response.writeHead(500, type ? { 'content-type': type } : {}).end();
  },
  '/sorry': (_, response) => response.writeHead(404, { 'content-type': 'text/html' }).end('Sorry'),
  '/hub': '<a href=/leaf>Leaf</a> <a href=/logout>Sign out</a>',
  '/leaf': '<p>A leaf</p>',
};

let ext: Extension;
let server: Server;

beforeAll(async () => {
  [ext, server] = await Promise.all([launchExtension(), serve(PAGES)]);
});
afterEach(() => endRecordings(ext));
afterAll(() => Promise.all([ext.close(), server.close()]));

const requestsFor = (path: string) => server.requests.filter(({ url }) => url === path).length;
/** Unlike `page.goto`, this does not wait for a load. */
const sendTab = (tabId: number, path: string) =>
  ext.page.evaluate((id, url) => void chrome.tabs.update(id, { url }), tabId, server.url(path));

test('recording starts without a reload, and follows the tabs that the page opens and no others', async () => {
  const page = await ext.browser.newPage();
  await page.goto(server.url('/form'));
  await page.type('#draft', 'Unsent draft');
  const { saved, shows, state, stop } = await recordTab(ext, page, NO_PICTURES);

  const other = await ext.browser.newPage();
  await other.goto(server.url('/opened?other'));
  expect(await state(other)).toBe('not-recorded');
  for (const opener of ['tab', 'window']) {
    await page.bringToFront();
    await page.click(`#${opener}`);
    await saved(await pageAt(ext, server.url(`/opened?${opener}`)));
    await shows(`Opened ${opener}`);
  }

  const { versions, responses } = await stop();
  expect(requestsFor('/form')).toBe(1);
  expect(versions.map(({ text }) => text.split('\n')[0])).toEqual([
    'Unsent draft',
    'Opened tab',
    'Opened window',
  ]);
  expect(versions[0].missing).toEqual([server.url('/form')]);
  expect(responses.map(({ url }) => url)).toContain(server.url('/look.css'));
  expect(responses.map(({ url }) => url)).not.toContain(server.url('/opened?other'));
});

test('another site is left out until its domain is included', async () => {
  const { page, runId, saved, state, stop } = await record(
    ext,
    server.url('/host', 'one.test'),
    NO_PICTURES,
  );
  for (const host of ['never.test', 'later.test']) {
    await page.goto(server.url('/host', host));
    expect(await state(page)).toBe('out-of-scope');
  }
  await expect(ext.send('record.captureNow', { runId })).rejects.toThrow('outside the site');
  await ext.send('record.includeDomain', { runId, domain: 'later.test' });
  await saved();
  const { entries, responses } = await stop();
  expect(entries.map(({ url }) => new URL(url).hostname)).toEqual(['one.test', 'later.test']);
  expect(JSON.stringify([responses, await ext.table('log', runId)])).not.toContain('never.test');
});

test("the list's sites open in turn, each when the one before is closed or skipped", async () => {
  const urls = [
    server.url('/host', 'first.test'),
    server.url('/silent', 'slow.test'),
    server.url('/host', 'last.test'),
  ];
  const settings = { ...NO_PICTURES, timeout: 1, timeoutDelay: 0 };
  const { id } = await ext.send('run.start', { urls, manual: true, settings });
  const visit = async (url: string) => {
    const page = await pageAt(ext, url);
    await following(ext, id).saved(page);
    await page.close();
  };
  await visit(urls[0]);
  await ext.waitForRun(id, ({ counts, site }) => site === 1 && counts.failed === 1);
  await ext.send('run.skipSite', { runId: id });
  await visit(urls[2]);

  const { run, entries, responses } = await ext.waitForRun(id);
  expect(run.status).toBe('complete');
  expect(entries.map(({ outcome, reason }) => reason ?? outcome)).toEqual([
    'captured',
    'timeout',
    'captured',
  ]);
  const document = responses.find(({ url }) => url === urls[0]);
  expect(String(await ext.body(document.body))).toContain('Page of first.test');
});

// Only Chromium's debugger is driven off by another extension.
test.skipIf(IN_FIREFOX)(
  "recording goes on beside another extension's frame, and reads responses again after it",
  async () => {
    await ext.browser.installExtension(resolve(import.meta.dirname, '../fixtures/frame-injector'));
    const { page, runId, saved, shows, stop } = await record(ext, server.url('/managed'));
    const load = async (count: number) => {
      await page.click('#load');
      await shows(`Reply ${count}`);
      await saved();
    };
    const logged = (text: string) =>
      expect.poll(async () => JSON.stringify(await ext.table('log', runId))).toContain(text);
    await load(1);
    await page.click('#user');
    await page.waitForSelector('iframe.loaded');
    await logged('Responses cannot be read');
    await load(2);
    await page.click('#dismiss');
    await logged('recorded again');
    await load(3);

    const { versions, responses, run } = await stop();
    const replies = responses.filter(({ url }) => url.includes('/data?'));
    expect(replies.map(({ url }) => url.at(-1))).toEqual(['1', '3']);
    const blind = versions.find(({ text }) => text.includes('Reply 2'));
    expect(blind.missing).toEqual([server.url('/managed'), server.url('/data?2')]);
    expect(blind.screenshot).toBeDefined();
    expect(run.notices).toMatchObject([
      { kind: 'hint', text: expect.stringContaining('debugger') },
    ]);
  },
);

test('recording picks up after its worker is killed and after a pause, with nothing doubled', async () => {
  const { page, runId, saved, shows, stop } = await record(
    ext,
    server.url('/managed?again'),
    NO_PICTURES,
  );
  await ext.killBackground();
  await page.click('#load');
  await shows('Reply 1');

  await ext.send('run.pause', { runId });
  await ext.send('run.resume', { runId });
  await saved();
  await page.click('#load');
  await shows('Reply 2');
  const { versions, responses } = await stop();
  expect(versions.map(({ text }) => text.match(/Reply \d/)?.[0])).toEqual([
    undefined,
    'Reply 1',
    'Reply 2',
  ]);
  expect(responses.map(({ url }) => url)).toContain(server.url('/data?2'));
});

test('a PDF that the tab shows is kept as a file, and recording goes on after it', async () => {
  const { page, runId, shows } = await record(ext, server.url('/shelf'), NO_PICTURES);
  const tabId = await tabIdOf(ext, page);
  await shows('Paper');
  await sendTab(tabId, '/paper');
  await ext.waitForRun(runId, ({ counts }) => counts.captured + counts.failed === 2);
  await sendTab(tabId, '/leaf');
  await ext.waitForRun(runId, ({ counts }) => counts.captured + counts.failed === 3);
  await ext.send('run.stop', { runId });

  const { captures, responses } = await ext.waitForRun(runId);
  expect(captures.map(({ kind }) => kind)).toEqual(['page', 'file', 'page']);
  const stored = [captures[1], ...responses.filter(({ url }) => url.endsWith('/paper'))];
  const bodies = await Promise.all(stored.map(({ body }) => ext.body(body)));
  expect(bodies.map(String)).toEqual([PDF, PDF]);
});

test('a page that fails is listed with its cause, and one that the user gave up is not', async () => {
  const { page, runId, stop } = await record(ext, server.url('/leaf'), NO_PICTURES);
  const tabId = await tabIdOf(ext, page);
  const before = requestsFor('/silent');
  await sendTab(tabId, '/silent');
  await expect.poll(() => requestsFor('/silent')).toBeGreaterThan(before);
  for (const path of ['/reset', '/broken']) {
    await sendTab(tabId, path);
    await expect.poll(async () => JSON.stringify(await ext.table('log', runId))).toContain(path);
  }
  expect((await stop()).entries).toMatchObject([
    { outcome: 'captured' },
    { url: server.url('/reset'), reason: 'network-error', detail: 'ERR_CONNECTION_RESET' },
    { url: server.url('/broken'), reason: 'http-error' },
  ]);
});

test.runIf(IN_FIREFOX).each(['', 'text/html', 'text/plain'])(
  'the blank document of an error with no body is a failure and no capture (type "%s")',
  async (type) => {
    // This keeps on screen what otherwise shows for a moment before the browser's error page.
    const preference = `'browser.http.blank_page_with_error_response.enabled'`;
    await ext.inWindow(`Services.prefs.setBoolPref(${preference}, true)`);
    onTestFinished(() => ext.inWindow(`Services.prefs.clearUserPref(${preference})`));
    const { page, runId, stop } = await record(ext, server.url('/leaf'), NO_PICTURES);
    await sendTab(await tabIdOf(ext, page), `/broken?${type}`);
    await ext.waitForRun(runId, ({ counts }) => counts.captured + counts.failed === 2);
    const { entries, versions } = await stop();
    expect(entries[1]).toMatchObject({ outcome: 'failed', reason: 'http-error' });
    expect(versions).toHaveLength(1);
  },
);

test("a site's own error page is captured, with its status", async () => {
  const { page, shows, stop } = await record(ext, server.url('/leaf'), NO_PICTURES);
  await sendTab(await tabIdOf(ext, page), '/sorry');
  await shows('Sorry');
  expect((await stop()).entries[1]).toMatchObject({ outcome: 'captured', status: 404 });
});

test('Capture now takes the tab in front, and not one that it opened behind', async () => {
  const { page, runId, shows, stop } = await record(ext, server.url('/form?front'), NO_PICTURES);
  await page.click('#tab', { button: 'middle' });
  await shows('Opened tab');
  await ext.send('record.captureNow', { runId });
  const { versions } = await stop();
  expect(versions.at(-1)).toMatchObject({ url: server.url('/form?front'), version: 2 });
});

test('Go automatic crawls on from the recorded links in the same run', async () => {
  const { runId } = await record(ext, server.url('/hub'), NO_PICTURES);
  await ext.send('record.goAutomatic', { runId });
  const { entries, captures } = await ext.waitForRun(runId);
  expect(
    entries.map(({ url, outcome, reason }) => [new URL(url).pathname, reason ?? outcome]),
  ).toEqual([
    ['/hub', 'captured'],
    ['/leaf', 'captured'],
    ['/logout', 'sign-out'],
  ]);
  expect(captures).toHaveLength(2);
});
