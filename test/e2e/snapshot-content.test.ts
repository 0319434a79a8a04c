import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'puppeteer-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bytes, ODD_RESOURCES, page, png, typed } from '../fixtures/odd-pages';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { tabIdOf } from './support/recording';
import { differingPixels, openViewer, pictureOf, unzipRun } from './support/saved-pages';

const CYRILLIC = bytes(
  '<meta charset="windows-1251"><link rel="stylesheet" href="/cyrillic.css"><p>\xcf\xf0\xe8',
);

/** A minute of silence. */
const SOUND = Buffer.concat([
  bytes(
    'RIFF\x24\x53\x07\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\x53\x07\0',
  ),
  Buffer.alloc(480_000, 128),
]);

function inRanges(request, response) {
  const start = request.headers.range?.match(/\d+/)?.[0];
  const headers = { 'content-type': 'audio/wav', 'accept-ranges': 'bytes' };
  if (start === undefined) return response.writeHead(200, headers).end(SOUND);
  const part = SOUND.subarray(Number(start), Number(start) + 100_000);
  const range = `bytes ${start}-${Number(start) + part.length - 1}/${SOUND.length}`;
  response
    .writeHead(206, { ...headers, 'content-range': range, 'content-length': part.length })
    .end(part);
}

const SCROLL = `document.querySelector('main').scrollTo({ left: 400, top: 50000, behavior: 'instant' }); scrollTo(0, 37)`;

const PAGES = {
  '/active': (request, response) => {
    const self = `http://${request.headers.host}`;
    response.end(
      page(
        `<meta http-equiv="refresh" content="600;url=/elsewhere"><link rel="preconnect" href="${self}"><link rel="prefetch" href="${self}/ahead">
         <noscript><meta http-equiv="refresh" content="0;url=/elsewhere"><img src="${self}/counter"></noscript>
         <img src="${self}/absent.png" onerror="document.title = 'ran'"><svg onload="document.title = 'ran'"><script>document.title = 'ran'</script></svg>
         <object data="/dot.svg"></object><iframe srcdoc="<script>fetch('${self}/from-frame')</script>"></iframe>
         <style>@import "${self}/absent.css"; p { background: url(${self}/absent.png) }</style>
         <p><a id="next" href="cyrillic#part">next</a> <a id="away" href="uncaptured?a=1&b#c">away</a> <a id="here" href="#here">here</a></p>`,
        `document.title = 'ran'; onload = () => { document.title = 'At rest' }`,
      ),
    );
  },
  '/cyrillic': typed('text/html', CYRILLIC),
  '/components': page(
    '',
    `const shared = sheet(Array.from({ length: 5000 }, (_, n) => '.shared-' + n + ' { color: green; margin: 1px }').join('') + '@media screen { b { background: gold } }');
     for (let n = 0; n < 2000; n++) {
       host(document.body.appendChild(make('span')), 'open', '<b class="shared-7">' + n + ' </b>').adoptedStyleSheets = [shared];
     }`,
  ),
  '/media': page(
    '<video src="/sound.wav"></video><img src="/kept.png"><img loading="lazy" hidden src="/deep/gold.png">',
  ),
  '/worker': page(
    '<img>',
    `navigator.serviceWorker.register('/worker.js', { scope: '/worker' });
     const hold = new AbortController();
     fetch('/held', { signal: hold.signal }).catch(() => {});
     navigator.serviceWorker.oncontrollerchange = () => { $('img').src = '/made.svg'; $('img').onload = () => hold.abort() }`,
  ),
  '/watching': page(
    '<input value="a"><canvas></canvas><style>p { color: red }</style><dialog open>open</dialog><iframe srcdoc="<p>frame"></iframe><div></div>',
    `const root = host($('div'), 'closed', '<p>shadow</p>');
     $('p, input').after(make('p', make('div')));
     const report = (what) => navigator.sendBeacon('/noticed?' + what);
     onmessage = () => report('message');
     onload = () => {
       const observer = new MutationObserver(([{ type }]) => report(type));
       for (const node of [document, root, frames[0].document]) {
         observer.observe(node, { subtree: true, childList: true, attributes: true, characterData: true });
       }
       navigator.sendBeacon('/watching-began');
     };`,
  ),
  '/private': page(
    '<input type="password"><input name="user"><dragline-prompt>Continue?</dragline-prompt>',
    `$('input').value = ['ab', 'cd'].join('');
     $('input').setAttribute('value', $('input').value);
     $('input').dataset.copy = $('input').value;
     $('[name=user]').value = 'typed name';`,
  ),
  '/unreadable': (request, response) =>
    response.end(
      page(
        `<canvas id="chart" width="40" height="30"></canvas><canvas width="0"></canvas><img src="http://other.test:${request.socket.localPort}/red.png">`,
        `$('img').onload = () => $('canvas').getContext('2d').drawImage($('img'), 0, 0);
         const url = URL.createObjectURL(new Blob(['gone']));
         URL.revokeObjectURL(url);
         document.body.style.background = 'url(' + url + ')';`,
      ),
    ),
  '/deep': page(
    '<div hidden></div>',
    `let element = $('div');
     for (let n = 0; n < 6000; n++) element = element.appendChild(make('i'));
     element.append(['the', 'bottom'].join(' '));`,
  ),
};

let extension: Extension;
let server: Server;
let tab: Page;
let crawled: Awaited<ReturnType<Extension['crawl']>>;
let saved: Awaited<ReturnType<typeof unzipRun>>;
const savedText = (path, from = saved) => readFileSync(from.pathOf(server.url(path)), 'utf8');
const storedBody = (path) =>
  extension.body(
    crawled.responses.find(({ url, status }) => url === server.url(path) && status === 200).body,
  );

beforeAll(async () => {
  server = await serve({
    ...ODD_RESOURCES,
    ...PAGES,
    '/sound.wav': inRanges,
    '/kept.png': typed('image/png', png(1, 2, 3), { 'cache-control': 'max-age=3600' }),
    '/open': page(
      `<link rel="stylesheet" href="/outer.css"><style>* { scrollbar-width: none }</style><body style="height: 900px"><p class="web">Loaded before</p><div class="inner"></div><img src="/green.png">
       <main style="width: 300px; height: 150px; overflow: auto; border: 5px solid; scroll-padding: 20px; scroll-behavior: smooth">
       <b style="position: sticky; top: 0">Head</b><div style="position: relative; width: 2000px; height: 90000px"><h1 style="position: absolute; top: 50040px; left: 450px">Row</h1></div></main>`,
      `const font = new FontFace('Added', 'url(/font.woff2)');
       document.fonts.add(font);
       font.load();
       onload = () => { ${SCROLL} };`,
    ),
    '/held': () => {},
    '/worker.js': `onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.request.url.endsWith('made.svg') && event.respondWith(new Response(
        '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>', { headers: { 'content-type': 'image/svg+xml' } }));`,
  });
  extension = await launchExtension();
  tab = await openViewer(extension);
  await tab.goto(server.url('/media'));
  const urls = Object.keys(PAGES).map((path) => server.url(path));
  crawled = await extension.crawl(urls, { depth: 0, timeout: 120, formPrompt: 'off' });
  saved = await unzipRun(extension, crawled.run.id);
});

afterAll(async () => {
  await extension?.close();
  await server?.close();
});

test('a saved page runs no script, holds no refresh and asks the server for nothing', async () => {
  await tab.goto('about:blank');
  const before = server.requests.length;
  const asked = [];
  tab.on('request', (request) => asked.push(request.url()));
  await tab.goto(saved.urlOf(server.url('/active')), { waitUntil: 'networkidle0' });
  expect(await tab.title()).toBe('At rest');
  expect(await tab.$('meta[http-equiv=refresh], script, noscript, [onerror], [onload]')).toBeNull();
  expect(asked.filter((url) => !/^(file|data):/.test(url))).toEqual([]);
  expect(server.requests.slice(before)).toEqual([]);
});

test('saved pages link to each other, and to the web for the rest', async () => {
  const url = saved.urlOf(server.url('/active'));
  await tab.goto(url);
  expect(await tab.$$eval('a', (links) => links.map(({ href }) => href))).toEqual([
    `${saved.urlOf(server.url('/cyrillic'))}#part`,
    server.url('/uncaptured?a=1&b#c'),
    `${url}#here`,
  ]);
});

test('the raw layout keeps scripts and addresses, and reads right in any encoding', async () => {
  const raw = await unzipRun(extension, crawled.run.id, { layout: 'raw' });
  const html = savedText('/active', raw);
  expect(html).toContain('<a id="next" href="cyrillic#part">');
  expect(html).toContain(`onerror="document.title = 'ran'"`);
  expect(html).toContain("onload = () => { document.title = 'At rest' }");
  expect(html).not.toMatch(/Content-Security-Policy|dragline/i);
  await tab.goto(raw.urlOf(server.url('/cyrillic')));
  expect(await tab.$eval('p', (p) => p.textContent)).toBe('При');
});

test('stored responses keep their exact bytes', async () => {
  expect(await storedBody('/cyrillic')).toEqual(CYRILLIC);
  expect(await storedBody('/cyrillic.css')).toEqual(bytes('p::after { content: " \xec\xe8\xf0" }'));
});

test('a sheet that 2,000 components adopt is stored once', async () => {
  const url = server.url('/components');
  const capture = crawled.captures.find((it) => it.url === url);
  expect(String(await extension.body(capture.body)).match(/\.shared-4999/g)).toHaveLength(1);
  const holders = readdirSync(saved.folder, { recursive: true })
    .map((name) => join(saved.folder, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path).includes('.shared-4999'));
  expect(holders).toHaveLength(1);

  const live = await pictureOf(tab, url);
  expect(differingPixels(live, await pictureOf(tab, saved.urlOf(url)))).toBe(0);
  const [single] = await extension.exportRun(crawled.run.id, 'html', { captureIds: [capture.id] });
  expect(statSync(single).size).toBeLessThan(2_000_000);
  expect(differingPixels(live, await pictureOf(tab, pathToFileURL(single).href))).toBe(0);
});

test('media sent in ranges is whole, and cached and unloaded images are there', async () => {
  expect((await storedBody('/sound.wav')).equals(SOUND)).toBe(true);
  expect(await storedBody('/kept.png')).toEqual(png(1, 2, 3));
  expect(await storedBody('/deep/gold.png')).toEqual(ODD_RESOURCES['/deep/gold.png']);
  await tab.goto(saved.urlOf(server.url('/media')));
  await expect.poll(() => tab.$eval('video', (video) => video.duration)).toBe(60);
});

test("an image that only the site's service worker has is there", async () => {
  await tab.goto(saved.urlOf(server.url('/worker')));
  expect(await tab.$eval('img', (image) => image.naturalWidth)).toBe(7);
});

test('a page that watches its own DOM notices nothing', () => {
  const asked = server.requests.map(({ url }) => url);
  expect(asked).toContain('/watching-began');
  expect(asked.filter((url) => url.startsWith('/noticed'))).toEqual([]);
});

test("a password and Dragline's own prompt are left out", () => {
  expect(savedText('/private')).toContain(
    '<input type="password"><input name="user" value="typed name"><template>',
  );
});

test('a very deep DOM is saved to its end', () => {
  expect(savedText('/deep')).toContain('the bottom');
});

test('a canvas and a blob that cannot be read are listed as missing', () => {
  const { missing } = saved.lines.find(({ url }) => url === server.url('/unreadable'));
  // Firefox lets an extension read such a canvas.
  const canvas = IN_FIREFOX ? [] : ['canvas#chart (40 × 30)'];
  expect(missing).toEqual([...canvas, expect.stringMatching(/^blob:/)]);
  expect(/<canvas id="chart"[^>]*\.png/.test(savedText('/unreadable'))).toBe(IN_FIREFOX);
});

test('a recording has what was loaded before it began, scrolled as it was', async () => {
  const url = server.url('/open');
  await tab.bringToFront();
  await tab.goto(url);
  const tabId = await tabIdOf(extension, tab);
  const settings = { screenshots: 'off' };
  const run = await extension.send('run.start', { urls: [url], manual: true, tabId, settings });
  const versions = async () => (await extension.table('captures', run.id)).length;
  await expect.poll(versions).toBeGreaterThan(0);
  await extension.send('run.stop', { runId: run.id });
  await extension.waitForRun(run.id);

  const live = await pictureOf(tab);
  const recorded = await unzipRun(extension, run.id);
  await tab.goto(recorded.urlOf(url));
  // Firefox does not know scroll-initial-target, so there the reader scrolls.
  if (IN_FIREFOX) await tab.evaluate(SCROLL);
  const copy = await pictureOf(tab);
  const position = await tab.$eval('main', (it) => [it.scrollLeft, it.scrollTop, scrollY]);
  expect(position).toEqual([400, 50_000, 37]);
  expect(differingPixels(live, copy)).toBe(0);
  expect(recorded.lines[0].missing).toEqual([url, 'font "Added"']);
});
