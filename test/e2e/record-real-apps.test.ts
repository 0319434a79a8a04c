import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startDokuWiki, WIKI_PAGES } from '../fixtures/dokuwiki';
import { unpackZip } from '../fixtures/read-zip';
import { serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { exportedBytes, leaksIn, storedBytes } from './support/leaks';
import { endRecordings, record } from './support/recording';
import { lacks } from './support/system';

const swaggerFile = (name: string) =>
  readFileSync(resolve(import.meta.dirname, '../../node_modules/swagger-ui-dist', name));

const operation = (operationId: string, description: string) => ({
  get: { operationId, description, tags: ['shop'], responses: { 200: { description: 'Fine' } } },
});

const SWAGGER = {
  '/': `<!doctype html><link rel=stylesheet href=ui.css><div id=ui></div><script src=ui.js></script>
    <script>SwaggerUIBundle({ url: 'api.json', dom_id: '#ui', deepLinking: true })</script>`,
  '/ui.css': swaggerFile('swagger-ui.css'),
  '/ui.js': swaggerFile('swagger-ui-bundle.js'),
  '/api.json': JSON.stringify({
    openapi: '3.0.0',
    info: { title: 'Shop', version: '1' },
    paths: {
      '/orders': operation('orders', 'Lists the orders'),
      '/stock': operation('stock', 'Counts the stock'),
    },
  }),
};

let ext: Extension;

beforeAll(async () => {
  // The debugging bar resizes the tab as it goes, which spoils a full-page picture taken just then.
  ext = await launchExtension({ args: ['--silent-debugger-extension-api'] });
});
afterEach(() => endRecordings(ext));
afterAll(() => ext.close());

test("Swagger UI's panels and routes become versions and pages that look the same offline", async () => {
  const server = await serve(SWAGGER);
  const { page, runId, saved, shows, stop } = await record(ext, server.url(), {
    screenshots: 'off',
  });
  const steps = [
    ['#operations-shop-orders .opblock-summary-control', 'Lists the orders'],
    ['#operations-shop-orders .try-out__btn', 'Execute'],
    ['#operations-shop-stock .opblock-summary-control', 'Counts the stock'],
  ];
  for (const [control, text] of steps) {
    await page.locator(control).click();
    await shows(text);
    await saved();
  }
  await page.mouse.move(0, 0);
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  const { versions } = await stop();
  const live = PNG.sync.read(Buffer.from(await page.screenshot({ fullPage: true })));
  await server.close();

  const firstShowing = (text: string) => versions.find((version) => version.text.includes(text));
  const routes = steps.map(([, text]) => new URL(firstShowing(text).url).hash);
  expect(routes).toEqual(['#/shop/orders', '#/shop/orders', '#/shop/stock']);
  expect(firstShowing('Execute').version).toBeGreaterThan(1);

  const { folder, lines } = await unpackZip((await ext.exportRun(runId, 'zip'))[0]);
  const { path } = lines.findLast(({ url }) => url.endsWith('#/shop/stock'));
  await page.goto(pathToFileURL(join(folder, path)).href);
  const offline = PNG.sync.read(Buffer.from(await page.screenshot({ fullPage: true })));
  await page.close();
  expect([offline.width, offline.height]).toEqual([live.width, live.height]);
  const differing = pixelmatch(live.data, offline.data, undefined, live.width, live.height);
  expect(differing / (live.width * live.height)).toBeLessThan(0.002);
});

test.skipIf(lacks('dokuwiki', 'php-cli'))(
  'DokuWiki, signed in by hand and then crawled, yields its private pages and no credential',
  async () => {
    const wiki = await startDokuWiki();
    onTestFinished(() => wiki.close());
    // The wiki's many views of each page are crawled in a test of their own.
    const exclude = ['/do=(edit|media|admin|revisions|backlink|export|recent|diff)/', 'feed.php'];
    const settings = { screenshots: 'off', depth: 1, submitForms: 'off', exclude };
    const { page, runId, saved } = await record(ext, wiki.url(), settings);
    await wiki.signInAt(page);
    await saved();
    await page.goto(`${wiki.url()}&do=index`);
    await saved();
    const cookies = (await ext.browser.cookies()).filter(({ name }) => /^(DokuWiki|DW)/.test(name));
    const sectok = await page.$eval('a[href*=sectok]', ({ href }) =>
      new URL(href).searchParams.get('sectok'),
    );
    const before = wiki.state();

    await ext.send('record.goAutomatic', { runId });
    const { run } = await ext.waitForRun(runId);
    expect(run.status).toBe('complete');
    expect(wiki.state()).toEqual(before);
    expect(await wiki.isSignedIn(ext.browser)).toBe(true);

    const { files, lines } = await unpackZip((await ext.exportRun(runId, 'zip'))[0]);
    const plans = lines.find(({ url }) => decodeURIComponent(url) === wiki.url('private:plans'));
    const heading = /=+ (.*?) =+/.exec(WIKI_PAGES['private:plans'])[1];
    expect(String(files.get(plans.path))).toContain(`>${heading}</h1>`);

    expect(cookies).toHaveLength(2);
    const secrets = {
      password: wiki.admin.password,
      sectok,
      ...Object.fromEntries(cookies.map(({ name, value }) => [name, decodeURIComponent(value)])),
    };
    expect(leaksIn(await storedBytes(ext), secrets)).toEqual([]);
    expect(leaksIn(await exportedBytes(ext, runId), secrets)).toEqual([]);
  },
);
