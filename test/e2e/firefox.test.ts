import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { typed } from '../fixtures/odd-pages';
import { serve } from '../fixtures/server';
import { enter, press, sees } from './support/controls';
import { launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { NO_SURVEY, pathOf } from './support/results';

/** Firefox ends a background that has been idle for 30 seconds. */
const BEYOND_IDLE_MS = 35_000;
const LISTS_ADDITIONS = `<title></title><script>document.title = Object.getOwnPropertySymbols(window)
  .filter((key) => /dragline/.test(key.description)).length ? 'probed' : 'untouched'</script>`;

describe.runIf(IN_FIREFOX)('what Firefox does its own way', () => {
  const held = [];
  let ext;
  let site;

  beforeAll(async () => {
    ext = await launchExtension();
    site = await serve({ '/': LISTS_ADDITIONS, '/held': (_, response) => held.push(response) });
  });
  afterAll(() => Promise.all([ext?.close(), site?.close()]));

  const textOfView = (type) =>
    ext.page.evaluate(
      (type) => browser.extension.getViews({ type })[0]?.document.body?.textContent,
      type,
    );

  test('the real popup and sidebar show the screens', async () => {
    await ext.inWindow(`await SidebarController.show(
      [...SidebarController.sidebars].find(([, it]) => it.extensionId === extension.id)[0])`);
    await expect.poll(() => textOfView('sidebar')).toContain('Before your first capture');
    expect(await ext.page.evaluate(() => browser.action.getUserSettings())).toEqual({
      isOnToolbar: true,
    });
    await ext.page.evaluate(() => browser.action.openPopup());
    await expect.poll(() => textOfView('popup')).toContain('Before your first capture');
    await ext.page.evaluate(() => browser.extension.getViews({ type: 'popup' })[0].close());
    await ext.inWindow('SidebarController.hide()');
  });

  test("a quiet run keeps its background, and the user's tab on its site gets no probe", async () => {
    const settings = { ...NO_SURVEY, timeout: 600 };
    const crawling = ext.crawl(site.url('/held'), settings);
    await expect.poll(() => held.length).toBe(1);
    const own = await ext.browser.newPage();
    await own.goto(site.url('/'));
    expect(await own.title()).toBe('untouched');
    await own.close();

    await sleep(BEYOND_IDLE_MS);
    expect(held).toHaveLength(1);
    held[0].end(LISTS_ADDITIONS);
    expect((await crawling).captures).toMatchObject([{ title: 'probed' }]);
  });

  test('a script that only an unsaved page loaded from the server is stored with the next', async () => {
    await ext.inWindow(
      `Services.prefs.setBoolPref('dom.script_loader.experimental.navigation_cache', true)`,
    );
    const lasting = (code) => typed('text/javascript', code, { 'cache-control': 'max-age=600' });
    const scripts = '<script src="/app.js"></script><script type="module" src="/main.js"></script>';
    const app = await serve({
      '/': `${scripts}<script>onload = () => location.replace('/home')</script>`,
      '/home': `${scripts}<h1>Home</h1>`,
      '/app.js': lasting('document.title = "Ran"'),
      '/main.js': lasting('import "./part.js"'),
      '/part.js': lasting('document.title += " whole"'),
    });
    const { captures, responses } = await ext.crawl(app.url(), NO_SURVEY);
    await app.close();
    expect(captures).toMatchObject([{ title: 'Ran whole' }]);
    const stored = responses.filter(({ kind, body }) => kind === 'script' && body);
    expect(stored.map(({ url }) => pathOf(url)).sort()).toEqual([
      '/app.js',
      '/main.js',
      '/part.js',
    ]);
  });

  test('withdrawn access to websites refuses a run, and is asked for at Start', async () => {
    await ext.page.evaluate(() => browser.permissions.remove({ origins: ['<all_urls>'] }));
    await expect(ext.crawl(site.url('/'))).rejects.toThrow('has been withdrawn');

    // Stands for the user's yes in Firefox's own prompt.
    await ext.inWindow(
      `Services.prefs.setBoolPref('extensions.webextOptionalPermissionPrompts', false)`,
    );
    const panel = await ext.browser.newPage();
    await panel.goto(ext.url('sidepanel.html'));
    await press(panel, 'I understand');
    await enter(panel, 'URL', site.url('/'));
    await press(panel, 'Add URL');
    await press(panel, 'Start capture');
    await sees(panel, 'Give Dragline access to websites?');
    await press(panel, 'Give access');
    await expect.poll(async () => (await ext.send('run.list'))[0].urls).toEqual([site.url('/')]);
  });
});
