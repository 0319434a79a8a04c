import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { serve } from '../fixtures/server';
import { launchExtension } from './support/extension';
import { IN_FIREFOX } from './support/firefox';
import { processesOf } from './support/processes';
import {
  capturedPaths,
  entryAt,
  linksTo,
  markupAt,
  NO_SURVEY,
  sendEvents,
  webTabs,
} from './support/results';

const page = (script: string, body = '<h1>Shell</h1>') =>
  `<!doctype html><body>${body}<script type="module">
    const show = (html) => document.body.insertAdjacentHTML('beforeend', html);
    ${script}
  </script>`;
const slowJson = (value: unknown) => (_, response) =>
  setTimeout(
    () => response.setHeader('content-type', 'application/json').end(JSON.stringify(value)),
    250,
  );
const TALL = '<h1>Top</h1><div style="height: 5000px"></div>';

const LATE = {
  '/shell': page(`setTimeout(() => show('<nav><a href="/from-menu">Late</a></nav>'), 3000)`, ''),
  '/countdown': page(
    `const end = Date.now() + 3000;
    const id = setInterval(() => Date.now() > end && (clearInterval(id), show('Late')), 100)`,
    '<p>Loading…</p>',
  ),
  '/timer': page(`setTimeout(() => show('Late'), 1500)`),
  '/chain': page(`let next = '/step/1';
    while (next) next = (await (await fetch(next)).json()).next;
    show('Late')`),
  '/import': page(`setTimeout(async () => show((await import('/part.js')).text))`),
  '/frames': page(`let left = 10;
    const step = () => (left-- ? requestAnimationFrame(step) : show('Late')); step()`),
  '/idle': page(`requestIdleCallback(() => show('Late'))`),
  '/worker': page(`new Worker('/worker.js').onmessage = ({ data }) => show(data)`),
  '/observed': page(
    `new IntersectionObserver(([it]) => it.isIntersecting && show('Late'))
    .observe(document.querySelector('footer'))`,
    `${TALL}<footer>End</footer>`,
  ),
  '/observed-inside': page(
    `new IntersectionObserver(([it]) => it.isIntersecting && show('Late'))
    .observe(document.querySelector('footer'))`,
    `<main style="height: 200px; overflow: auto">${TALL}<footer>End</footer></main>`,
  ),
  '/scrolled': page(`addEventListener('scroll', () => scrollY > 3000 && show('Late'))`, TALL),
  '/ticks': page(
    `for (let n = 0; n < 30; n++) await new Promise((next) => setTimeout(next)); show('Late')`,
  ),
  '/sprite': page(
    `onload = () => show('Late')`,
    '<svg><use href="/sprite.svg#a"/></svg><p style="mask: url(/sprite.svg#a)">Masked</p>',
  ),
  '/lazy-frame': `${TALL}<iframe loading="lazy" src="/idle"></iframe>`,
  '/when-visible': page(`if (!document.hidden) show('Late')`),
  '/framed': '<h1>Outer</h1><iframe src="/timer"></iframe>',
};

const ENDLESS = {
  '/polls': page(
    `setInterval(async () => { await fetch('/step/3?' + Date.now()); document.title = Date.now() }, 100)`,
  ),
  '/streams': page(`new EventSource('/events').onmessage = ({ data }) => show(data)`),
  '/animates': page(`const spin = (time) => {
    document.querySelector('h1').style.rotate = time + 'deg'; requestAnimationFrame(spin) }; spin(0)`),
  '/feeds': page(`setInterval(() => show('<p>News</p>'), 20)`),
  '/endless': page(
    `addEventListener('scroll', () => {
    if (scrollY + innerHeight > document.body.scrollHeight - 100) show('<section style="height: 2000px"></section>') })`,
    TALL,
  ),
};

let ext;
let site;

beforeAll(async () => {
  ext = await launchExtension();
  // Other files keep idle processes for speed. Here one of them would be stuck in a loop.
  await ext.inWindow?.(`Services.prefs.clearUserPref('dom.ipc.processReuse.unusedGraceMs')`);
  site = await serve({
    ...LATE,
    ...ENDLESS,
    '/': linksTo([...Object.keys(LATE), ...Object.keys(ENDLESS)]),
    '/from-menu': 'From the menu',
    '/drawn': page(
      `const width = innerWidth;
      const step = (left) => left ? requestAnimationFrame(() => step(left - 1)) : show(width === innerWidth && 'Same size');
      step(3)`,
      '<div style="height: 600px; background: #00f"></div>',
    ),
    '/dozing': page(`setTimeout(() => show('Late'), 4000)`),
    '/step/1': slowJson({ next: '/step/2' }),
    '/step/2': slowJson({ next: '/step/3' }),
    '/step/3': slowJson({}),
    '/sprite.svg':
      '<svg xmlns="http://www.w3.org/2000/svg"><rect id="a" width="9" height="9"/></svg>',
    '/part.js': 'export const text = "Late"',
    '/worker.js': 'setTimeout(() => postMessage("Late"), 300)',
    '/events': sendEvents,

    '/faults': linksTo(['/stuck-image', '/silent', '/empty-error', '/loops', '/cut', '/fine']),
    '/stuck-image': '<h1>Most of it</h1><img src="/never.png">',
    '/never.png': () => {},
    '/silent': () => {},
    '/empty-error': (_, response) => response.writeHead(500).end(),
    '/loops': '<h1>Stuck</h1><script>for (;;);</script>',
    '/cut': (request, response) => {
      response
        .writeHead(200, { 'content-length': 5000 })
        .write('<h1>Half', () => request.socket.end());
    },
    '/fine': linksTo(['/after']),
    '/after': 'Unaffected',

    '/doomed': '<title>Doomed</title><h1>Doomed</h1><img src="/never.png">',
  });
});

afterAll(() => Promise.all([ext?.close(), site?.close()]));

describe('pages that take their time', () => {
  let result;
  beforeAll(async () => {
    // So long that a page which waited for it would fail the test.
    result = await ext.crawl(site.url('/'), { ...NO_SURVEY, timeout: 600 });
  });

  test.each(Object.keys(LATE))('%s is captured with its late content', async (path) => {
    expect(await markupAt(ext, result, path)).toContain('Late');
  });

  test('a run’s first tab, which is idle when its group collapses, is not left frozen', async () => {
    const alone = await ext.crawl(site.url('/dozing'), { ...NO_SURVEY, timeout: 600 });
    expect(await markupAt(ext, alone, '/dozing')).toContain('Late');
  });

  test('a page that draws frames keeps its size, and is whole in its screenshot', async () => {
    const drawn = await ext.crawl(site.url('/drawn'), { ...NO_SURVEY, screenshots: 'all' });
    expect(await markupAt(ext, drawn, '/drawn')).toContain('Same size');
    const { data, width } = PNG.sync.read(await ext.body(drawn.captures[0].screenshot));
    expect([...data.subarray((500 * width + 500) * 4).subarray(0, 3)]).toEqual([0, 0, 255]);
  });

  test('links that appear late are followed', () => {
    expect(capturedPaths(result)).toContain('/from-menu');
  });

  test.each(Object.keys(ENDLESS))('%s, which never rests, is captured whole', (path) => {
    expect(entryAt(result, path)).toMatchObject({ outcome: 'captured' });
    expect(entryAt(result, path).reason).toBeUndefined();
  });

  test('endless scrolling is followed, up to its bound', async () => {
    const sections = (await markupAt(ext, result, '/endless')).split('<section').length - 1;
    expect(sections).toBeGreaterThan(0);
    expect(sections).toBeLessThanOrEqual(40);
  });
});

describe('pages that go wrong', () => {
  let result;
  beforeAll(async () => {
    result = await ext.crawl(site.url('/faults'), { ...NO_SURVEY, timeout: 5, retries: 0 });
  });

  test('an image that never loads leaves its page captured and marked', async () => {
    expect(entryAt(result, '/stuck-image')).toMatchObject({
      outcome: 'captured',
      reason: 'incomplete',
    });
    expect(await markupAt(ext, result, '/stuck-image')).toContain('Most of it');
    expect(result.captures.flatMap(({ missing = [] }) => missing)).toEqual([
      site.url('/never.png'),
    ]);
  });

  test.each([
    ['/silent', { reason: 'timeout' }],
    ['/empty-error', { reason: 'http-error', status: 500 }],
    ['/loops', { reason: 'unresponsive' }],
    ['/cut', { reason: 'network-error' }],
  ])('%s fails with its reason', (path, expected) => {
    expect(entryAt(result, path)).toMatchObject({ outcome: 'failed', ...expected });
  });

  test('the other pages are unaffected, and no tab is left', async () => {
    expect(capturedPaths(result)).toEqual(['/after', '/faults', '/fine', '/stuck-image']);
    expect((await webTabs(ext)).filter(({ groupId }) => groupId >= 0)).toEqual([]);
  });

  test('an error status is reported without waiting for the timeout', async () => {
    const { run, entries } = await ext.crawl(site.url('/empty-error'), {
      ...NO_SURVEY,
      timeout: 600,
    });
    expect([run.status, entries[0].status]).toEqual(['failed', 500]);
  });

  test('a crashed tab fails its page and is replaced', async () => {
    const settings = { ...NO_SURVEY, timeout: 600, retries: 0, concurrency: 1 };
    const crawling = ext.crawl([site.url('/doomed'), site.url('/fine')], settings);
    if (IN_FIREFOX) {
      const tab = `gBrowser.browsers.find((it) => it.currentURI.filePath === '/doomed' && it.contentTitle)`;
      // Only one of this browser's processes will do: to `kill`, an unknown id such as -1 means all.
      const itsProcess = async () => {
        const named = await ext.inWindow(`return ${tab}?.frameLoader.remoteTab.osPid`);
        return processesOf(ext.browser.process().pid).find(({ pid }) => pid === named);
      };
      process.kill((await vi.waitUntil(itsProcess, 90_000)).pid, 'SIGKILL');
    } else {
      const target = await ext.browser.waitForTarget((it) => it.url().endsWith('/doomed'));
      (await target.createCDPSession()).send('Page.crash').catch(() => {});
    }
    const crashed = await crawling;
    expect(entryAt(crashed, '/doomed')).toMatchObject({ outcome: 'failed', reason: 'crashed' });
    expect(capturedPaths(crashed)).toEqual(['/after', '/fine']);
  });
});
