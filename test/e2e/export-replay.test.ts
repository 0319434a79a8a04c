import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startDokuWiki } from '../fixtures/dokuwiki';
import { jsonLines, readZip } from '../fixtures/read-zip';
import { replay } from '../fixtures/replay';
import { type Server, serve, serveFolder } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { lacks } from './support/system';

let extension: Extension;
beforeAll(async () => {
  extension = await launchExtension();
});
afterAll(() => extension.close());

async function replayed(runId, format = 'wacz') {
  const [path] = await extension.exportRun(runId, format);
  const viewer = await replay(extension.browser, path);
  onTestFinished(viewer.close);
  const pages = format === 'wacz' && jsonLines((await readZip(path)).get('pages/pages.jsonl'));
  return { ...viewer, path, pages: pages ? pages.slice(1) : [] };
}

const textOf = (frame) => frame.evaluate(() => document.body.textContent);
const styleOf = (frame, selector, name) =>
  frame.$eval(selector, (element, name) => getComputedStyle(element)[name], name);

describe.skipIf(lacks('python3.11-doc'))('the Python manual, captured twice', () => {
  it('replays whole from the second run once the first is deleted', async () => {
    const server = await serveFolder('/usr/share/doc/python3.11/html');
    const crawl = () =>
      extension.crawl(server.url('/tutorial/index.html'), { stayInDirectory: true, maxPages: 3 });
    const first = await crawl();
    const second = await crawl();
    await server.close();
    await extension.send('run.delete', { runId: first.run.id });
    const { pages, open } = await replayed(second.run.id);

    expect(pages.map(({ url }) => url)).toEqual(second.captures.map(({ url }) => url));
    expect(pages[0].text).toContain('The Python Tutorial');
    for (const page of pages) {
      const frame = await open(page);
      expect(await frame.title()).toBe(page.title);
      expect(await styleOf(frame, 'div.body', 'fontFamily')).toContain('Lucida Grande');
      expect(
        await frame.$eval('img[src*="py.svg"]', (image) => image.naturalWidth),
      ).toBeGreaterThan(0);
      expect(await frame.evaluate(() => typeof window.jQuery)).toBe('function');
    }
  });
});

describe('an application that reads by POST', () => {
  const APP = `
    const post = (body) => fetch('/api', { method: 'POST', body }).then((it) => it.json());
    async function show() {
      const customer = location.hash.slice(2) || 'none';
      const json = new Blob([JSON.stringify({ query: 'orders', of: { customer } })], { type: 'application/json' });
      const answers = await Promise.all([post(json), post(new URLSearchParams({ total: customer + ' é' }))]);
      document.querySelector('main').textContent = answers.map((it) => it.answer).join(' / ');
    }
    addEventListener('hashchange', show);
    show();`;
  let site: Server;
  let run: Awaited<ReturnType<Extension['crawl']>>;
  beforeAll(async () => {
    site = await serve({
      '/': `<title>Shop</title><link rel=stylesheet href=/app.css><a href="#/ada">Ada</a> <a href="#/bob">Bob</a>
        <main></main><iframe srcdoc="<p>Framed"></iframe><script src=/app.js></script>`,
      '/app.css': 'main { color: rgb(1, 2, 3) }',
      '/app.js': APP,
      '/api': (_request, response, body) => {
        const answer = body.startsWith('{')
          ? `orders of ${JSON.parse(body).of.customer}`
          : `total of ${new URLSearchParams(body).get('total')}`;
        response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ answer }));
      },
    });
    run = await extension.crawl(site.url('/', 'shop.test'));
    await site.close();
  });

  it.each(['wacz', 'warc'])('gets each request its own answer from a %s', async (format) => {
    const { open } = await replayed(run.run.id, format);
    for (const name of ['bob', 'ada']) {
      const frame = await open({ url: site.url(`/#/${name}`, 'shop.test') });
      await expect.poll(() => textOf(frame)).toContain(`orders of ${name} / total of ${name} é`);
    }
  });

  it('shows a snapshot with its styles and frames', async () => {
    const { open } = await replayed(run.run.id);
    const { id, url } = run.captures.find(({ url }) => url.endsWith('ada'));
    const frame = await open({ url: `urn:dragline:snapshot:${id}:${url.replace('#', '%23')}` });
    expect(await textOf(frame)).toContain('orders of ada');
    expect(await styleOf(frame, 'main', 'color')).toBe('rgb(1, 2, 3)');
    expect(await textOf(frame.childFrames()[0])).toBe('Framed');
  });
});

describe('a run whose pages are large enough to be written on several cores', () => {
  it('holds the text and snapshot of each page, and their common frame once', async () => {
    const filler = `<p hidden>${'Ballast. '.repeat(170_000)}</p>`;
    const paths = ['/a', '/b', '/c'];
    const html = (path) => `<h1>Page ${path}</h1><iframe srcdoc="<p>Framed"></iframe>${filler}`;
    const site = await serve(Object.fromEntries(paths.map((path) => [path, html(path)])));
    const { run, captures } = await extension.crawl(paths.map((path) => site.url(path)));
    await site.close();
    const { pages, open, path } = await replayed(run.id);

    expect(pages.map(({ text }) => text).sort()).toEqual(paths.map((it) => `Page ${it}\nFramed`));
    for (const { id, url } of captures) {
      const frame = await open({ url: `urn:dragline:snapshot:${id}:${url}` });
      expect(await frame.$eval('h1', (it) => it.textContent)).toBe(`Page ${new URL(url).pathname}`);
      expect(await textOf(frame.childFrames()[0])).toBe('Framed');
    }
    const index = gunzipSync((await readZip(path)).get('indexes/index.cdx.gz')).toString();
    expect(index.match(/^invalid,dragline,snapshots/gm)).toHaveLength(1);
  });
});

describe.skipIf(lacks('dokuwiki'))('a wiki that the user is signed in to', () => {
  it('replays pages that need the sign-in, and holds no credential', async () => {
    const wiki = await startDokuWiki();
    await wiki.signIn(extension.browser);
    const cookies = await extension.browser.cookies();
    const urls = [wiki.url('start'), wiki.url('private:plans')];
    const { run } = await extension.crawl(urls, { depth: 0 }).finally(wiki.close);
    const { pages, open, path } = await replayed(run.id);

    const frame = await open(pages.find(({ url }) => url === urls[0]));
    expect(await textOf(frame)).toContain('Wiki Keeper');
    await Promise.all([frame.waitForNavigation(), frame.click('.page a[href*="private:plans"]')]);
    expect(await textOf(frame)).toContain('The harbour opens in spring.');
    expect(await styleOf(frame, '#dokuwiki__header h1', 'fontWeight')).toBe('400');

    const files = [...(await readZip(path))];
    const all = files
      .map(([name, bytes]) => (name.endsWith('.gz') ? gunzipSync(bytes) : bytes))
      .join();
    const secrets = cookies.map(({ value }) => value).filter((value) => value.length > 20);
    expect(secrets.length).toBeGreaterThan(1);
    expect([wiki.admin.password, ...secrets].filter((secret) => all.includes(secret))).toEqual([]);
  });
});
