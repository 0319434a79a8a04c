import { afterAll, describe, expect, test } from 'vitest';
import { createCertificate, serveSecurely } from '../../fixtures/secure-server';
import { serve } from '../../fixtures/server';
import { startProxy } from '../../fixtures/tinyproxy';
import { launchExtension } from '../support/extension';
import { IN_FIREFOX } from '../support/firefox';
import { lacks } from '../support/system';

const PASSWORD = 'correct-horse';
const PAGES = {
  '/': '<title>Home</title><a href="/next">Next</a>',
  '/next': '<title>Next</title><link rel="stylesheet" href="/style.css"><p>Text',
  '/style.css': 'p { color: teal }',
};
const BOTH_WAYS = [{ render: true }, { render: false }];

const certificate = lacks('openssl') ? undefined : createCertificate();
let extension = await launchExtension({ args: certificate && [certificate.trustFlag] });
const toClose = [];
afterAll(async () => {
  // First, because it may be running on the profile that an earlier one removes as it closes.
  await extension.close();
  await Promise.all(toClose.map((it) => it.close()));
});

/** The browser remembers a password for each address, so every test has servers of its own. */
async function closedLater<Started>(starting: Promise<Started>) {
  toClose.push(await starting);
  return starting;
}

const titlesOf = ({ captures }) => captures.map(({ title }) => title).sort();
const proxyControl = async () =>
  (await extension.page.evaluate(() => chrome.proxy.settings.get({}))).levelOfControl;

async function expectStoredNowhere(secret: string, runId: string) {
  for (const name of ['runs', 'entries', 'captures', 'responses', 'log', 'privateValues']) {
    expect(JSON.stringify(await extension.table(name, runId))).not.toContain(secret);
  }
}

/** Starts a run with the user there, and gives the tab in which it asks for a password. */
async function startUntilAsked(url: string, settings) {
  const known = new Set(await extension.browser.pages());
  const { id } = await extension.send('run.start', {
    urls: [url],
    // Firefox keeps a site's typed password from the extension's own requests.
    settings: { ...settings, render: IN_FIREFOX },
  });
  const { run } = await extension.waitForRun(id, ({ status }) => status === 'needs-you');
  if (IN_FIREFOX) return { run };
  const target = await extension.browser.waitForTarget(
    async (it) => it.type() === 'page' && it.url() === url && !known.has(await it.page()),
    { timeout: 0 },
  );
  return { run, tab: await target.page() };
}

/** Fills in Firefox's own prompt, once it shows. */
const FILL_PROMPT = `
  const frames = document.querySelectorAll('.dialogFrame');
  const form = [...frames].map((it) => it.contentDocument).find((it) => it?.defaultView?.Dialog?.args?.promptType === 'promptUserAndPass');
  if (form?.readyState !== 'complete') return false;
  form.getElementById('loginTextbox').value = 'ada';
  form.getElementById('password1Textbox').value = ${JSON.stringify(PASSWORD)};
  form.querySelector('dialog').acceptDialog();
  return true;`;

async function signIn(tab) {
  if (IN_FIREFOX) return expect.poll(() => extension.inWindow(FILL_PROMPT)).toBe(true);
  await tab.authenticate({ username: 'ada', password: PASSWORD });
  // The tab is closed as soon as the answer starts to arrive.
  await tab.reload().catch(() => {});
}

describe('a site behind HTTP sign-in', () => {
  const basic = (password) => `Basic ${btoa(`ada:${password}`)}`;
  const guarded = (password = PASSWORD, pages = PAGES) =>
    closedLater(
      serve(({ url, headers }, response) => {
        if (headers.authorization !== basic(password))
          response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' });
        else if (!pages[url]) response.writeHead(404);
        response.end(response.statusCode === 200 ? pages[url] : 'No');
      }),
    );
  const withAccount = (site, password) =>
    site.url().replace('//', `//ada:${encodeURIComponent(password)}@`);

  test.each(BOTH_WAYS)(
    "takes the start URL's account, which nobody else gets (%o)",
    async (settings) => {
      const password = 'p@ss:w/rd 100%';
      const other = await guarded(password);
      const site = await guarded(password, {
        ...PAGES,
        '/': `<title>Home</title><img src="${other.url('/picture')}"><a href="/next">Next</a><script>fetch('data')</script>`,
      });
      const result = await extension.crawl(withAccount(site, password), settings);
      expect(titlesOf(result)).toEqual(['Home', 'Next']);
      expect(site.requests.some(({ url }) => url === '/data')).toBe(settings.render);
      expect(other.requests).not.toEqual([]);
      expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
      for (const form of [password, encodeURIComponent(password), basic(password)])
        await expectStoredNowhere(form, result.run.id);
    },
  );

  test('is sent a wrong password once, and the run waits for a sign-in', async () => {
    const site = await guarded();
    const { run, captures } = await extension.crawl(withAccount(site, 'wrong'));
    expect(run).toMatchObject({ status: 'paused', notices: [{ kind: 'sign-in' }] });
    expect(captures).toEqual([]);
    expect(site.requests.filter(({ headers }) => headers.authorization)).toHaveLength(1);
  });

  test('asks the user, and goes on with what they gave the browser', async () => {
    const { run, tab } = await startUntilAsked((await guarded()).url(), {});
    await signIn(tab);
    expect(titlesOf(await extension.waitForRun(run.id))).toEqual(['Home', 'Next']);
  });
});

describe.skipIf(lacks('openssl'))('HTTPS', () => {
  test.each(BOTH_WAYS)('is crawled over HTTP/1.1 and HTTP/2 (%o)', async (settings) => {
    const sites = await Promise.all(
      [false, true].map((http2) => closedLater(serveSecurely(PAGES, certificate, { http2 }))),
    );
    const result = await extension.crawl(
      sites.map((site) => site.url()),
      settings,
    );
    expect(titlesOf(result)).toEqual(['Home', 'Home', 'Next', 'Next']);
    for (const site of sites) {
      const sheet = result.responses.find(({ url }) => url === site.url('/style.css'));
      expect(String(await extension.body(sheet.body))).toBe(PAGES['/style.css']);
    }
  });

  test('with a certificate that is not trusted fails, and says why', async () => {
    const site = await closedLater(serveSecurely(PAGES, createCertificate()));
    // Firefox can be told to trust every certificate, but not one alone.
    const wary = IN_FIREFOX ? await closedLater(launchExtension()) : extension;
    const { entries } = await wary.crawl(site.url(), { retries: 0 });
    expect(entries).toMatchObject([{ outcome: 'failed', detail: expect.stringContaining('CERT') }]);
  });
});

describe.skipIf(lacks('tinyproxy-bin', 'openssl'))('a proxy with a password', () => {
  async function setUp() {
    const proxy = await closedLater(startProxy('ada', PASSWORD));
    const plain = await closedLater(serve(PAGES));
    const secure = await closedLater(serveSecurely(PAGES, certificate));
    const crawl = (proxyPassword, settings) =>
      extension.crawl(
        [plain.url(), secure.url()],
        { proxy: proxy.address, proxyUser: 'ada', ...settings },
        { proxyPassword },
      );
    return { proxy, plain, secure, crawl };
  }

  test.each(BOTH_WAYS)(
    'carries HTTP and HTTPS, and is let go at the end (%o)',
    async (settings) => {
      const { proxy, plain, secure, crawl } = await setUp();
      const result = await crawl(PASSWORD, settings);
      expect(titlesOf(result)).toEqual(['Home', 'Home', 'Next', 'Next']);
      expect(plain.requests.filter(({ headers }) => !headers.via?.includes('tinyproxy'))).toEqual(
        [],
      );
      expect(proxy.log()).toContain(`CONNECT 127.0.0.1:${secure.port}`);
      await extension.crawl(plain.url('/direct'), settings);
      expect(plain.requests.at(-1).headers.via).toBeUndefined();
      for (const form of [PASSWORD, btoa(`ada:${PASSWORD}`)])
        await expectStoredNowhere(form, result.run.id);
    },
  );

  test.each(BOTH_WAYS)(
    'that refuses it is named as the cause, and is not bypassed (%o)',
    async (settings) => {
      const { plain, secure, crawl } = await setUp();
      const { entries } = await crawl('wrong', settings);
      expect(entries).toMatchObject([
        { outcome: 'failed', reason: 'proxy-sign-in' },
        { outcome: 'failed', detail: expect.stringContaining('the proxy refused the account') },
      ]);
      expect([...plain.requests, ...secure.requests]).toEqual([]);
    },
  );

  test('that gets no account at all is named as the cause over HTTPS too', async () => {
    const { crawl } = await setUp();
    const { entries } = await crawl(undefined, { proxyUser: '' });
    expect(entries.map(({ reason }) => reason)).toEqual(['proxy-sign-in', 'proxy-sign-in']);
  });

  test('asks the user when the run has no account', async () => {
    const { proxy, plain } = await setUp();
    const { run, tab } = await startUntilAsked(plain.url(), { proxy: proxy.address });
    expect(run.notices[0].text).toContain('The proxy asks');
    await signIn(tab);
    expect(titlesOf(await extension.waitForRun(run.id))).toEqual(['Home', 'Next']);
  });

  // In Firefox a run's proxy is no setting: it is chosen for each request.
  test.skipIf(IN_FIREFOX)('is not left set when the browser dies during the run', async () => {
    const { proxy, plain } = await setUp();
    await startUntilAsked(plain.url(), { proxy: proxy.address });
    expect(await proxyControl()).toBe('controlled_by_this_extension');

    // A clean exit, unlike a kill, is sure to have written the setting to the profile.
    toClose.push(extension);
    await extension.browser.close();
    extension = await launchExtension({ profile: extension.profile });
    await extension.send('run.list');
    expect(await proxyControl()).toBe('controllable_by_this_extension');
  });
});
