import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { serve } from '../fixtures/server';
import { PASSWORD, SIGN_IN_FORM, serveSignedIn, signIn } from '../fixtures/signed-in-site';
import { launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import {
  capturedPaths,
  entryAt,
  linksTo,
  markupAt,
  NO_SURVEY,
  redirectTo,
} from './support/results';

const PAGES = ['/a', '/b', '/c', '/d', '/e', '/f'];
const YELLOW = 'rgb(255, 255, 0)';

let ext;
let site;

beforeAll(async () => {
  ext = await launchExtension();
});
afterEach(() => site.close());
afterAll(() => ext?.close());

const start = async (settings = {}, more = {}) =>
  (
    await ext.send('run.start', {
      urls: [site.url('/')],
      settings: { ...NO_SURVEY, ...settings },
      ...more,
    })
  ).id;

/** The tab that has come forward, once its prompt shows. */
async function promptedPage(runId) {
  const { run } = await ext.waitForRun(runId, ({ status }) => status === 'needs-you');
  const tab = await ext.page.evaluate((id) => chrome.tabs.get(id), run.notices.at(-1).tabId);
  expect(tab.active).toBe(true);
  return vi.waitUntil(async () => {
    for (const page of await ext.browser.pages()) {
      if (await page.$('dragline-prompt').catch(() => false)) return page;
    }
  }, 90_000);
}

async function press(page, name) {
  if (!IN_FIREFOX) return page.locator(`::-p-aria(${name}[role="button"])`).click();
  // In Firefox only the extension can look into the prompt's closed shadow root.
  const [{ result }] = await ext.page.evaluate(async (name) => {
    const [{ id: tabId }] = await chrome.tabs.query({ active: true });
    const func = (name) => {
      const buttons = document
        .querySelector('dragline-prompt')
        .openOrClosedShadowRoot.querySelectorAll('button');
      const box = [...buttons]
        .find((it) => it.textContent.replace('’', "'").startsWith(name.replace('’', "'")))
        .getBoundingClientRect();
      return [box.x + 5, box.y + 5];
    };
    return chrome.scripting.executeScript({ target: { tabId }, func, args: [name] });
  }, name);
  await page.mouse.click(...result);
}

async function openOwnTab(path) {
  const page = await ext.browser.newPage();
  await page.goto(site.url(path));
  const [{ id }] = await ext.page.evaluate(() => chrome.tabs.query({ active: true }));
  return { page, tabId: id };
}

describe('a sign-in', () => {
  const content = (request, response) => response.end(`Private ${request.url} ${linksTo(PAGES)}`);

  test('is asked for under a strict CSP, however long the user takes, and the crawl goes on', async () => {
    site = await serveSignedIn(content, {
      headers: { 'content-security-policy': "default-src 'none'" },
    });
    const runId = await start({ timeout: 3, timeoutDelay: 0, retries: 5 });
    const page = await promptedPage(runId);
    const colour = () =>
      page.$eval('[name=pass]', (field) => getComputedStyle(field).backgroundColor);
    await expect.poll(colour).toBe(YELLOW);
    await new Promise((resolve) => setTimeout(resolve, 3200));
    await signIn(page);

    const result = await ext.waitForRun(runId);
    expect(capturedPaths(result)).toEqual(['/', ...PAGES]);
    expect(await markupAt(ext, result, '/')).not.toContain('dragline-prompt');
    expect(JSON.stringify([result, await ext.table('log')])).not.toContain(PASSWORD);
  });

  test('that is made in another tab counts when the user continues', async () => {
    site = await serveSignedIn(content);
    const runId = await start();
    await promptedPage(runId);
    const { page } = await openOwnTab('/');
    await signIn(page);
    await page.close();
    await ext.send('run.resume', { runId });
    expect(capturedPaths(await ext.waitForRun(runId))).toEqual(['/', ...PAGES]);
  });

  test('that expires mid-run is asked for again, and the pages that met it are retried', async () => {
    let served = 0;
    site = await serveSignedIn((request, response) => {
      if (request.url !== '/favicon.ico' && ++served === 4) site.expire();
      content(request, response);
    });
    const { page } = await openOwnTab('/');
    await signIn(page);
    await page.close();

    const runId = await start({ concurrency: 2 });
    await signIn(await promptedPage(runId));
    const result = await ext.waitForRun(runId);
    expect(capturedPaths(result)).toEqual(['/', ...PAGES]);
    expect(result.captures.filter(({ title }) => title === 'Sign in')).toEqual([]);
  });

  test.each([true, false])(
    'that expires with nobody to ask pauses the run (render: %s)',
    async (render) => {
      let served = 0;
      site = await serve((request, response) =>
        request.url !== '/favicon.ico' && ++served > 3
          ? response.end(SIGN_IN_FORM)
          : content(request, response),
      );
      const { run, captures } = await ext.crawl(site.url('/'), { ...NO_SURVEY, render });
      expect(run).toMatchObject({
        status: 'paused',
        notices: [{ kind: 'sign-in' }],
        counts: { captured: 3, queued: 4 },
      });
      expect(captures.filter(({ title }) => title === 'Sign in')).toEqual([]);
    },
  );

  test('that only some pages need does not stop an unattended crawl', async () => {
    site = await serve({
      '/': linksTo(['/admin', '/login', '/open']),
      '/admin': redirectTo('/login?next=admin'),
      '/login': SIGN_IN_FORM,
      '/open': 'Open',
    });
    const result = await ext.crawl(site.url('/'), NO_SURVEY);
    expect([result.run.status, capturedPaths(result)]).toEqual([
      'complete',
      ['/', '/login', '/open'],
    ]);
    expect(entryAt(result, '/admin')).toMatchObject({
      outcome: 'skipped',
      reason: 'sign-in-needed',
    });
  });

  test('in sessionStorage goes with the crawl into its tabs', async () => {
    site = await serve((_, response) =>
      response.end(`<body><script>document.body.innerHTML = sessionStorage.token
        ? 'Private ${linksTo(PAGES)}' : '<input type="password">'</script>`),
    );
    const { page, tabId } = await openOwnTab('/');
    await page.evaluate(() => sessionStorage.setItem('token', 'kept-in-this-tab'));
    const result = await ext.waitForRun(await start({}, { tabId }));
    await page.close();
    for (const path of PAGES) expect(await markupAt(ext, result, path)).toContain('Private');
  });

  test("in memory alone is kept, by following the application's links in the user's tab", async () => {
    site = await serve((_, response) =>
      response.end(`<body><script>
        const links = { '/': '${linksTo(['/a', '/b'])}', '/a': '${linksTo(['/a/deep'])}' };
        const render = () => document.body.innerHTML = window.user
          ? 'Private ' + location.pathname + ' ' + (links[location.pathname] ?? '') : '<input type="password">';
        document.onclick = (event) => { event.preventDefault(); history.pushState(0, '', event.target.href); render() };
        (onpopstate = render)()</script>`),
    );
    const { page, tabId } = await openOwnTab('/');
    await page.evaluate('window.user = 1; onpopstate()');
    const result = await ext.waitForRun(await start({}, { tabId }));
    for (const path of ['/', '/a', '/b', '/a/deep']) {
      expect(await markupAt(ext, result, path)).toContain(`Private ${path} `);
    }
    expect(await page.evaluate('window.user')).toBe(1);
    await page.close();
  });
});

describe('a form prompt', () => {
  const form = (name) =>
    `<form method="post" action="/found" target="_top"><input name="${name}"></form>`;
  const inShadow = `<div><template shadowrootmode="open">${form('city')}</template></div>`;

  test('sends the form on Continue, asks once, and lets other tabs go on', async () => {
    site = await serve({
      '/': inShadow + linksTo(['/same-form']),
      '/same-form': inShadow,
      '/found': (_, response, body) => response.end(`Found ${body} ${linksTo(['/behind'])}`),
      '/behind': 'Behind',
    });
    const runId = await start({ formPrompt: 'all' });
    const page = await promptedPage(runId);
    await ext.waitForRun(runId, ({ counts }) => counts.captured === 2);
    await page.type('>>> [name=city]', 'Oslo');
    await press(page, 'Continue');
    const result = await ext.waitForRun(runId);
    expect(capturedPaths(result)).toEqual(['/', '/behind', '/found', '/same-form']);
    expect(site.requests.filter(({ method }) => method === 'POST')).toMatchObject([
      { body: 'city=Oslo' },
    ]);
  });

  test("can be skipped by keyboard, and silenced with Don't ask again", async () => {
    site = await serve({
      '/': `<iframe srcdoc='${form('one')}'></iframe>${linksTo(['/second'])}`,
      '/second': `<style>:not(:defined) { display: none }</style>${form('two')}${linksTo(['/third'])}`,
      '/third': form('three'),
    });
    const runId = await start({ formPrompt: 'all' });
    const first = await promptedPage(runId);
    const colour = () =>
      first.frames()[1].$eval('input', (it) => getComputedStyle(it).backgroundColor);
    await expect.poll(colour).toBe(YELLOW);
    await first.keyboard.press('Tab');
    await first.keyboard.press('Enter');
    await ext.waitForRun(runId, ({ notices }) =>
      notices.some(({ text }) => text.includes('/second')),
    );
    await press(await promptedPage(runId), "Don't ask again");
    expect(capturedPaths(await ext.waitForRun(runId))).toEqual(['/', '/second', '/third']);
    expect(site.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  });
});
