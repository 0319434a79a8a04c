import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LIMITS } from '../../lib/crawl/limits';
import { type Routes, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import {
  capturedPaths,
  entryAt,
  linksTo,
  markupAt,
  NO_SURVEY,
  pathOf,
  redirectTo,
} from './support/results';

let ext: Extension;
beforeAll(async () => {
  ext = await launchExtension();
});
afterAll(() => ext.close());

const answer =
  (type: string, body: string | Buffer, status = 200, headers = {}) =>
  (_, response) =>
    response.writeHead(status, { 'content-type': type, ...headers }).end(body);

/** Whatever has no route under /to/ is a page without links. */
async function crawl(routes: Routes, settings = {}, start = '/') {
  const site = await serve((request, response, body) => {
    const path = request.url.split('?')[0];
    const route =
      routes[path] ?? (path.startsWith('/to/') ? 'A page' : answer('text/plain', 'No', 404));
    if (typeof route === 'function') return route(request, response, body);
    response.end(typeof route === 'string' ? route.replaceAll('ORIGIN', site.origin) : route);
  });
  const result = await ext.crawl(site.url(start), settings);
  await site.close();
  const asked = site.requests.filter(({ url }) => url !== '/favicon.ico');
  return { ...result, requests: asked, asked: asked.map(({ url }) => url) };
}

const SOURCES = {
  '/': answer(
    'text/html',
    `<link rel=next href=/to/next><link rel=manifest href=/app.webmanifest><link rel=stylesheet href=/look.css>
    <meta http-equiv=refresh content="600; URL='/to/refresh'"><base href=/to/>
    <a href=anchor>A</a> <a href="mailto:a@b.test">Mail</a> <a href=/report.pdf download>Report</a>
    <map><area href=area></map><iframe src=frame></iframe><iframe srcdoc="<a href=/to/srcdoc>A</a>"></iframe>
    <svg><a xlink:href=svg><text>A</text></a></svg><a href=/map.svg>Map</a><blockquote cite=cite>Q</blockquote>
    <div><template shadowrootmode=closed><a href=shadow>A</a></template></div>
    <template><a href=unused>A</a></template><a href="{{url}}">A</a><a href=/leaving>A</a>
    <script>window.open('/to/popup')</script>`,
    200,
    {
      link: '</to/link-header>; rel="alternate", </look.css>; rel=preload; as=style',
      refresh: '600;url=/to/refresh-header',
    },
  ),
  '/leaving': `<script>location.replace('/to/script')</script>`,
  '/look.css': answer('text/css', '.unused { background: url(/to/css) }'),
  '/map.svg': answer(
    'image/svg+xml',
    '<svg xmlns="http://www.w3.org/2000/svg"><a href="/to/svg-file"/></svg>',
  ),
  '/app.webmanifest': answer(
    'application/manifest+json',
    '{"start_url":"/to/start","shortcuts":[{"url":"to/shortcut"}]}',
  ),
  '/report.pdf': answer('application/pdf', '%PDF-1.4 report'),
};

const FORMS = {
  '/': `<form action="/to/find?lost=1" id=f><input name=q value="a b&c"><input name=action value=list>
      <select name=s><option>x<option selected> y </select><textarea name=t>é</textarea>
      <input type=checkbox name=on checked><input type=checkbox name=off><input name=d disabled>
      <button name=go value=1>Find</button><button formaction=/to/other>Other</button></form>
    <input form=f name=outside value=1>
    <form method=post action=/to/post><input name=n value=1><button>Show</button></form>
    <form method=post action=/to/parts enctype=multipart/form-data><input name=n value=2></form>
    <form action=/to/secret hidden><input type=password name=p><input type=password name=p2></form>`,
};

const urlset = (...paths: string[]) =>
  `<?xml version="1.0"?><urlset>${paths.map((path) => `<url><loc> ${path} </loc></url>`).join('')}</urlset>`;
const index = (...paths: string[]) =>
  `<sitemapindex>${paths.map((path) => `<sitemap><loc>ORIGIN${path}</loc></sitemap>`).join('')}</sitemapindex>`;

const SITEMAPS = {
  '/': linksTo(['/to/linked']),
  '/robots.txt': 'User-agent: *\nDisallow: /\nSitemap: ORIGIN/list.txt',
  '/list.txt': '\uFEFFORIGIN/to/text\r\nno address\r\n',
  '/sitemap.xml': index('/sitemap.xml', '/inner.xml', '/page.html'),
  '/inner.xml': index('/sitemap.xml', '/packed.xml.gz'),
  '/packed.xml.gz': gzipSync(urlset('/to/packed?a=1&amp;b=2', '<![CDATA[/to/linked]]>', '/logout')),
  '/page.html': `<!doctype html>${linksTo(['/to/never'])}\nORIGIN/to/never`,
};

const OPENAPI = '{"openapi":"3.0.0","info":{"title":"A"},"paths":{}}';
const APIS = {
  '/': linksTo(['/a', '/b', '/c', '/d', '/endpoint', '/openapi.json', '/swagger.html']),
  '/a': answer('application/json', OPENAPI),
  '/b': answer(
    'application/octet-stream',
    '# Ours\nswagger: "2.0"\ninfo:\n  title: B\npaths: {}\n',
  ),
  '/c': answer('text/plain', 'type Item { id: ID }\ntype Query {\n  items: [Item]\n}\n'),
  '/d': answer('application/json', '{"data":{"__schema":{"types":[]}}}'),
  '/endpoint': answer(
    'application/json',
    '{"errors":[{"message":"Must provide query string."}]}',
    400,
  ),
  '/openapi.json': answer('application/json', '{"about":"openapi","swagger":true}'),
  '/swagger.html': `<pre>${OPENAPI}</pre>`,
};
const apisOf = ({ entries }) =>
  Object.fromEntries(
    entries.flatMap(({ url, api, outcome }) => (api ? [[pathOf(url), `${api} ${outcome}`]] : [])),
  );

describe.each([
  ['in tabs', { concurrency: 3 }],
  ['without rendering', { render: false }],
])('%s', (_, base) => {
  const mode = { ...NO_SURVEY, ...base };

  test('every place that names a URL is followed and recorded as its source, unless links are off', async () => {
    const result = await crawl(SOURCES, mode);
    const expected = {
      link: ['next', 'anchor', 'area', 'srcdoc', 'svg', 'svg-file', 'cite', 'shadow'],
      frame: ['frame'],
      refresh: ['refresh'],
      header: ['link-header', 'refresh-header'],
      stylesheet: ['css'],
      manifest: ['start', 'shortcut'],
      popup: ['popup'],
    };
    const found = Object.values(expected)
      .flat()
      .map((name) => entryAt(result, `/to/${name}`));
    expect(found.map((entry) => `${entry?.source} ${entry?.outcome}`)).toEqual(
      Object.entries(expected).flatMap(([source, names]) => names.map(() => `${source} captured`)),
    );
    expect(result.asked).toContain('/to/script');
    expect(result.asked.filter((url) => /unused|url/.test(url))).toEqual([]);
    const report = result.captures.find(({ url }) => url.endsWith('.pdf'));
    expect(String(await ext.body(report.body))).toBe('%PDF-1.4 report');

    expect(capturedPaths(await crawl(SOURCES, { ...mode, followLinks: false }))).toEqual(['/']);
  });

  test('forms are sent with their default values: none, GET, or all', async () => {
    const sent = async (submitForms) =>
      (await crawl(FORMS, { ...mode, submitForms })).requests
        .slice(1)
        .map(({ method, url, body }) => `${method} ${url} ${body.replace(/-.*\r\n/g, '')}`.trim())
        .sort();
    const fields = 'q=a+b%26c&action=list&s=y&t=%C3%A9&on=on';
    const gets = [`GET /to/find?${fields}&go=1&outside=1`, `GET /to/other?${fields}&outside=1`];
    expect(await sent('off')).toEqual([]);
    expect(await sent('get')).toEqual(gets);
    expect(await sent('all')).toEqual([
      ...gets,
      'POST /to/parts Content\r\n2',
      'POST /to/post n=1',
    ]);
  });

  test('sitemaps are read through indexes, loops, gzip and text, each source by its own switch', async () => {
    const result = await crawl(SITEMAPS, base);
    expect(capturedPaths(result)).toEqual(['/', '/to/linked', '/to/packed?a=1&b=2', '/to/text']);
    expect(entryAt(result, '/to/text')).toMatchObject({ source: 'sitemap', depth: 1 });
    expect(entryAt(result, '/to/linked')?.source).toBe('link');
    expect(new Set(result.asked).size).toBe(result.asked.length);
    expect(result.asked).not.toContain('/logout');

    const direct = await crawl(SITEMAPS, { ...base, robotsSitemaps: false });
    expect(direct.asked).not.toContain('/robots.txt');
    const named = await crawl(SITEMAPS, { ...base, sitemap: false });
    expect(named.asked.sort()).toEqual(['/', '/list.txt', '/robots.txt', '/to/linked', '/to/text']);
  });

  test('API definitions and endpoints are flagged by content, unless that is off', async () => {
    expect(apisOf(await crawl(APIS, mode))).toEqual({
      '/a': 'openapi captured',
      '/b': 'swagger captured',
      '/c': 'graphql captured',
      '/d': 'graphql captured',
      '/endpoint': 'graphql captured',
    });
    expect(apisOf(await crawl(APIS, { ...mode, detectApis: false }))).toEqual({});
  });

  test('a page in a legacy encoding is read right, and its queries are sent in that encoding', async () => {
    const [word, signOut] = ['\xcc\xe8\xf0', '\xc2\xfb\xe9\xf2\xe8'];
    const page = `<meta charset=windows-1251><title>${word}</title><a href="/to/${word}?q=${word}">${word}</a>
      <a href=/to/x>${signOut}</a><form action=/to/f><input name=q value=${word}></form>`;
    const japanese = Buffer.from('<title>\x93\xfa\x96\x7b</title>.', 'latin1');
    const result = await crawl(
      {
        '/': answer('text/html', Buffer.from(page + linksTo(['/ja']), 'latin1')),
        '/ja': answer('text/html; charset=Shift_JIS', japanese),
      },
      mode,
    );
    expect(result.asked.sort()).toEqual([
      '/',
      '/ja',
      '/to/%D0%9C%D0%B8%D1%80?q=%CC%E8%F0',
      '/to/f?q=%CC%E8%F0',
    ]);
    expect(await markupAt(ext, result, '/')).toContain('>Мир</a>');
    expect(entryAt(result, '/ja')?.title).toBe('日本');
  });

  test('past a limit, a URL ends quickly with its reason', async () => {
    const result = await crawl(
      {
        '/': linksTo(['/loop', '/huge.bin', '/cut.bin']),
        '/loop': (request, response) =>
          redirectTo(`/loop?${request.url.length}x${'x'.repeat(request.url.length)}`)(
            request,
            response,
          ),
        '/huge.bin': (_, response) =>
          response
            .writeHead(200, {
              'content-type': 'application/zip',
              'content-length': LIMITS.bodyBytes + 1,
            })
            .write('PK'),
        '/cut.bin': (_, response) =>
          response
            .writeHead(200, { 'content-type': 'application/zip', 'content-length': 99 })
            .write('PK', () => response.destroy()),
      },
      { ...mode, retries: 0 },
    );
    const reasons = ['/loop', '/huge.bin', '/cut.bin'].map((path) => entryAt(result, path)?.reason);
    expect(reasons).toEqual(['too-many-redirects', 'too-large', 'network-error']);
  });
});

test('a web page in place of robots.txt forbids nothing, and a sitemap that unpacks without end is refused', async () => {
  const routes = {
    '/': linksTo(['/to/a']),
    '/robots.txt': '<!doctype html><pre>\nUser-agent: *\nDisallow: /\n</pre>',
    '/sitemap.xml': gzipSync(Buffer.alloc(LIMITS.sitemapBytes + 1, ' '), { level: 1 }),
  };
  const result = await crawl(routes, { render: false, honorRobots: true });
  expect(capturedPaths(result)).toEqual(['/', '/to/a']);
  expect(entryAt(result, '/sitemap.xml')).toMatchObject({
    outcome: 'skipped',
    reason: 'too-large',
  });
});

test("robots.txt's crawl delay spaces the requests", async () => {
  const routes = {
    '/': linksTo(['/to/a', '/to/b']),
    '/robots.txt': 'User-agent: *\nCrawl-delay: 0.4',
  };
  const { requests } = await crawl(routes, { ...NO_SURVEY, render: false, honorRobots: true });
  expect(requests.at(-1).at - requests[0].at).toBeGreaterThan(750);
});

const APPLICATION = {
  '/': `<div id=app></div><script>
    onhashchange = onload = () => {
      app.innerHTML = '<h1>At ' + location.hash + '</h1><a href="#/users?tab=2">A</a><a href="#!/old">B</a>' +
        '<a href="#inbox/5">C</a><a href="#note">D</a><a href="#a/b" id="a/b">E</a>';
    };

    fetch('/q', { method: 'POST', body: '{"query":"{ items { id } }"}' }).then((it) => it.json());
    fetch('/spec').then((it) => it.json());
  </script>`,
  '/spec': answer('application/json', OPENAPI),
  '/q': answer('application/json', '{"data":{"items":[]}}'),
};

test('hash routes are pages, a start URL may have one, and the APIs that scripts use are flagged', async () => {
  const result = await crawl(APPLICATION, NO_SURVEY, '/#/home');
  expect(capturedPaths(result)).toEqual([
    '/#!/old',
    '/#/home',
    '/#/users?tab=2',
    '/#inbox/5',
    '/q',
    '/spec',
  ]);
  expect(await markupAt(ext, result, '/#inbox/5')).toContain('At #inbox/5');
  expect(apisOf(result)).toEqual({ '/q': 'graphql captured', '/spec': 'openapi captured' });
});

test('without rendering, pages and resources are fetched signed in, and only a scripted shell brings a hint', async () => {
  const other = await serve({ '/logo.png': Buffer.from('png') });
  const routes = {
    '/': answer('text/html', `<p>Hello${linksTo(['/inner'])}`, 200, { 'set-cookie': 'seen=yes' }),
    '/inner': `<link rel=stylesheet href=/look.css><img src=${other.url('/logo.png', 'cdn.test')}><p>Inner`,
    '/look.css': answer('text/css', 'p { background: url(/dot.png) }'),
    '/dot.png': answer('image/png', 'png'),
  };
  const mode = { ...NO_SURVEY, render: false };
  const { requests, responses, run } = await crawl(routes, mode);
  await other.close();
  expect(requests.slice(1).map(({ headers }) => headers.cookie)).toEqual(Array(3).fill('seen=yes'));
  expect(responses.map(({ url }) => pathOf(url)).sort()).toEqual([
    '/',
    '/dot.png',
    '/inner',
    '/logo.png',
    '/look.css',
  ]);
  expect(run.notices).toEqual([]);

  const shell = await crawl(APPLICATION, mode);
  expect(shell.run.notices).toEqual([
    { kind: 'hint', text: expect.stringContaining('need rendering') },
  ]);
});
