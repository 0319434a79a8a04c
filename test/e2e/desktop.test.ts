import { readdirSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { serve } from '../fixtures/server';
import { launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { capturedPaths, linksTo, markupAt, NO_SURVEY, webTabs } from './support/results';

let ext;
let site;

beforeAll(async () => {
  ext = await launchExtension();
});
afterEach(() => site.close());
afterAll(() => ext?.close());

describe('pages that reach for the desktop', () => {
  const script = (code) => `<body><h1>Page</h1><script>${code}</script>`;
  const RUDE = {
    '/mail': script(`location = 'mailto:someone@example.test'`),
    '/print': script('print()'),
    '/closes': script('close()'),
    '/opens': script(`open('/popup')`),
    '/targets': script(
      `Object.assign(document.createElement('a'), { href: '/popup', target: '_blank' }).click()`,
    ),
    '/asks': script(`onbeforeunload = () => 'Stay'; while (!confirm('Sure?')) alert('Say yes')`),
    '/saves': script(`Object.assign(document.createElement('a'),
      { href: URL.createObjectURL(new Blob(['x'])), download: 'x.txt' }).click()`),
    '/framed-file': '<h1>Page</h1><iframe src="/report"></iframe>',
  };

  test('open no window, take no focus and save no file; the attachment is captured', async () => {
    const report = Buffer.from([0, 255, 128, 13, 10]);
    site = await serve({
      ...RUDE,
      '/': linksTo([...Object.keys(RUDE), '/report', 'mailto:someone@example.test']),
      '/popup': 'Pop-up',
      '/report': (_, response) =>
        response
          .writeHead(200, {
            'content-type': 'application/pdf',
            'content-disposition': 'attachment',
          })
          .end(report),
    });
    const tabsBefore = await webTabs(ext);
    await ext.page.evaluate(() => {
      globalThis.activations = 0;
      chrome.tabs.onActivated.addListener(() => globalThis.activations++);
    });

    const result = await ext.crawl(site.url('/'), NO_SURVEY);
    expect(capturedPaths(result)).toEqual(['/', ...Object.keys(RUDE), '/popup', '/report'].sort());
    expect(await ext.body(result.captures.find(({ kind }) => kind === 'file').body)).toEqual(
      report,
    );
    expect(await ext.page.evaluate(() => globalThis.activations)).toBe(0);
    expect(await webTabs(ext)).toHaveLength(tabsBefore.length);
    expect(readdirSync(ext.downloads)).toEqual([]);
  });

  test('a dialog is left to the user only when there is one, and does not hold up Stop', async () => {
    site = await serve({ '/': script(`alert('Hello')`) });
    const settings = { ...NO_SURVEY, closeDialogs: false };
    expect(capturedPaths(await ext.crawl(site.url('/'), settings))).toEqual(['/']);
    const { id } = await ext.send('run.start', { urls: [site.url('/')], settings });
    await ext.waitForRun(id, ({ status }) => status === 'needs-you');
    await ext.send('run.stop', { runId: id });
    expect((await ext.waitForRun(id)).run).toMatchObject({ status: 'stopped', notices: [] });
  });

  test('a dialog that is left to the user stops the clock until it is answered', async () => {
    site = await serve({
      '/': script(`setTimeout(() => document.body.append(prompt('Name?')), 1500)`),
    });
    const opened = ext.browser.waitForTarget((target) => target.url() === site.url('/'));
    const settings = { ...NO_SURVEY, closeDialogs: false };
    const { id } = await ext.send('run.start', { urls: [site.url('/')], settings });
    const target = await opened;
    const session = IN_FIREFOX ? undefined : await target.createCDPSession();
    await session?.send('Page.enable');
    await ext.waitForRun(id, ({ status }) => status === 'needs-you');
    if (session) {
      await session.send('Page.handleJavaScriptDialog', { accept: true, promptText: 'Answered' });
    } else {
      const context = (await target.page()).mainFrame()._id;
      const answer = { context, accept: true, userText: 'Answered' };
      await vi.waitFor(
        () => ext.browser.connection.send('browsingContext.handleUserPrompt', answer),
        90_000,
      );
    }
    expect(await markupAt(ext, await ext.waitForRun(id), '/')).toContain('Answered');
  });
});
