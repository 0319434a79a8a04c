import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Routes, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { capturedPaths, entryAt, linksTo, NO_SURVEY, redirectTo } from './support/results';

let ext: Extension;
beforeAll(async () => {
  ext = await launchExtension();
});
afterAll(() => ext.close());

describe.each([
  ['in tabs', { ...NO_SURVEY, concurrency: 2 }],
  ['without rendering', { ...NO_SURVEY, render: false }],
])('%s', (_, mode) => {
  /** Routes are named with their host. Any other address is a page without links. */
  async function crawl(start: string | string[], routes: Routes, settings = {}) {
    const site = await serve((request, response, body) => {
      const answer = routes[`${request.headers.host?.split(':')[0]}${request.url}`] ?? 'A page';
      if (typeof answer === 'function') return answer(request, response, body);
      response.end(String(answer).replaceAll(':PORT', `:${site.port}`));
    });
    const urls = [start].flat().map((it) => `http://${it.replace('/', `:${site.port}/`)}`);
    const result = await ext.crawl(urls, { ...mode, ...settings });
    await site.close();
    const asked = site.requests
      .filter(({ url }) => url !== '/favicon.ico')
      .map(({ headers, url }) => `${headers.host?.split(':')[0]}${url}`);
    return { ...result, asked, sorted: asked.toSorted() };
  }
  const toHost = (host: string) => (request, response) =>
    redirectTo(`http://${host}:${request.socket.localPort}/`)(request, response);

  const hosts = {
    'app.example.test/': linksTo(
      ['docs.example.test', 'badexample.test', 'cdn.test'].map((host) => `//${host}:PORT/${host}`),
    ),
  };

  test('other hosts are followed only when included, or as sub-domains', async () => {
    const own = await crawl('app.example.test/', hosts);
    expect(own.asked).toEqual(['app.example.test/']);
    expect(entryAt(own, '/cdn.test')).toMatchObject({ reason: 'out-of-scope' });

    const wide = await crawl('app.example.test/', hosts, {
      subdomains: true,
      includeDomain: ['cdn.test'],
    });
    expect(wide.sorted).toEqual([
      'app.example.test/',
      'cdn.test/cdn.test',
      'docs.example.test/docs.example.test',
    ]);
  });

  test('the directory, exclusions, robots.txt and the depth each keep their URLs from the server', async () => {
    const routes = {
      'localhost/app/': linksTo([
        '/application',
        'old/1',
        'a.zip',
        'private/x',
        'one',
        `${'a'.repeat(60)}!`,
        `l?${'x'.repeat(9000)}`,
      ]),
      'localhost/app/one': linksTo(['two']),
      'localhost/robots.txt': 'User-agent: *\nDisallow: /app/private',
    };
    const result = await crawl('localhost/app/', routes, {
      stayInDirectory: true,
      exclude: ['/old/1', '/\\.zip$/', '/(a+)+$/'],
      honorRobots: true,
      depth: 1,
    });
    expect(result.sorted).toEqual(
      ['/app/', `/app/${'a'.repeat(60)}!`, '/app/one', '/robots.txt'].map((it) => `localhost${it}`),
    );
    expect(result.entries.flatMap(({ reason }) => reason ?? []).sort()).toEqual([
      'excluded',
      'excluded',
      'outside-directory',
      'robots',
      'too-deep',
      'url-too-long',
    ]);

    const plain = await crawl('localhost/app/', routes);
    expect(capturedPaths(plain)).toEqual(
      expect.arrayContaining([
        '/application',
        '/app/old/1',
        '/app/a.zip',
        '/app/private/x',
        '/app/two',
      ]),
    );
  });

  test('the sites of a list are taken from the top, each with its own scope', async () => {
    const routes = {
      'one.test/': linksTo(['/a', '//two.test:PORT/stray']),
      'two.test/': linksTo(['/b']),
    };
    const { asked } = await crawl(['one.test/', 'two.test/'], routes);
    expect(asked).toEqual(['one.test/', 'one.test/a', 'two.test/', 'two.test/b']);
  });

  test('a redirect to the www twin goes on; one to another host does not, and names the domain', async () => {
    const routes = {
      'shop.test/': toHost('www.shop.test'),
      'www.shop.test/': linksTo(['/cart']),
      'gone.test/': toHost('else.test'),
      'else.test/': linksTo(['/more']),
    };
    const { asked, entries, run } = await crawl(['shop.test/', 'gone.test/'], routes);
    expect(asked).toContain('www.shop.test/cart');
    expect(asked).not.toContain('else.test/more');
    expect(entries.find(({ url }) => url.includes('gone'))?.reason).toBe('redirected-out-of-scope');
    expect(run.notices.map(({ text }) => text).join()).toMatch(/else\.test.*Include/);
  });

  test('URLs arrive as written, and those that differ by tracking or session parameters once', async () => {
    const exact = ['/a%252Fb', '/list?k=1&k=2&k=1', '/q?x=%2520&y=a+b&z'];
    const same = [
      '/p?id=1&utm_source=a',
      '/p?fbclid=b&id=1',
      '/p;jsessionid=C3?id=1',
      '/p?id=1#top',
    ];
    const routes = {
      '127.0.0.1/': linksTo([...exact, ...same].map((it) => it.replaceAll('&', '&amp;'))),
    };
    const { sorted } = await crawl('127.0.0.1/', routes);
    expect(sorted).toEqual(['/', ...exact, same[0]].map((it) => `127.0.0.1${it}`).sort());
  });

  test('an endless path and an endless calendar are cut short and reported', async () => {
    const site = await serve(({ url }, response) => {
      const [year, month] = url.match(/\d+/g)?.map(Number) ?? [];
      if (url === '/') return response.end(linksTo(['/deep/', '/calendar?year=2030&amp;month=1']));
      if (!year) return response.end(linksTo(['more/']));
      const next = `?year=${year + Math.floor(month / 12)}&amp;month=${(month % 12) + 1}`;
      response.end(`<h1>${month}/${year}</h1>No events <a href="${next}">Next</a>`);
    });
    const { entries } = await ext.crawl(site.url(), { ...mode, depth: 1000 });
    await site.close();
    expect(entries.filter(({ reason }) => reason === 'trap')).toHaveLength(2);
    expect(entries.length).toBeLessThan(25);
  });
});

test('a real list of 1,000 similar records is captured whole', async () => {
  const site = await serve(({ url }, response) => {
    const page = Number(/^\/\?page=(\d+)/.exec(url)?.[1] ?? 0);
    if (url.startsWith('/record')) return response.end('<title>Record</title>A record');
    const rows = Array.from({ length: 50 }, (_, row) => `/record?id=${page * 50 + row}`);
    response.end(linksTo([...rows, ...(page < 19 ? [`/?page=${page + 1}`] : [])]));
  });
  const { run } = await ext.crawl(site.url(), { ...NO_SURVEY, render: false });
  await site.close();
  expect(run.counts).toMatchObject({ captured: 1020, skipped: 0, failed: 0 });
});
