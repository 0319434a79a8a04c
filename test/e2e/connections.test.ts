import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { serve } from '../fixtures/server';
import { launchExtension } from './support/extension';
import {
  capturedPaths,
  entryAt,
  linksTo,
  markupAt,
  NO_SURVEY,
  redirectTo,
  sendEvents,
} from './support/results';

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `/page/${index}`);

let ext;
let site;
const pageRequests = () => site.requests.filter(({ url }) => url.startsWith('/page'));

/** Serves an index of `count` pages, each answered by `answer`. */
async function servePages(count, answer, more = {}) {
  const routes = Object.fromEntries(numbered(count).map((path) => [path, answer]));
  site = await serve({ '/': linksTo(numbered(count)), ...routes, ...more });
}

beforeAll(async () => {
  ext = await launchExtension();
});
afterEach(() => site.close());
afterAll(() => ext?.close());

describe.each([
  ['in tabs', true],
  ['without rendering', false],
])('%s', (_, render) => {
  const crawl = (settings = {}) => ext.crawl(site.url('/'), { ...NO_SURVEY, render, ...settings });

  test('no more pages are asked for at once than the concurrency', async () => {
    const held = [];
    let most = 0;
    // Answers come only in threes, so a crawl that never got that wide would not end.
    await servePages(9, (_, response) => {
      most = Math.max(most, held.push(response));
      if (held.length === 3) setTimeout(() => held.splice(0).map((it) => it.end('Page')), 100);
    });
    const { run } = await crawl({ concurrency: 3, timeout: 600 });
    expect([run.counts.captured, most]).toEqual([10, 3]);
  });

  test('the page limit is exact, and the run goes on when it is raised', async () => {
    await servePages(8, 'Page');
    const { run } = await crawl({ maxPages: 4 });
    expect(run.counts).toMatchObject({ captured: 4, queued: 5 });
    expect(run.notices.map(({ kind }) => kind)).toEqual(['page-limit']);
    await ext.send('run.resume', { runId: run.id, settings: { maxPages: 100 }, unattended: true });
    expect((await ext.waitForRun(run.id)).run).toMatchObject({
      counts: { captured: 9 },
      notices: [],
    });
    expect(pageRequests()).toHaveLength(8);
  });

  test('the shortest path counts, even when its page answers last', async () => {
    site = await serve({
      '/': linksTo(['/slow', '/a']),
      '/slow': (_, response) => setTimeout(() => response.end(linksTo(['/target'])), 1200),
      '/a': linksTo(['/b']),
      '/b': linksTo(['/target']),
      '/target': linksTo(['/leaf']),
      '/leaf': linksTo(['/beyond']),
    });
    const result = await crawl({ depth: 3 });
    expect(entryAt(result, '/leaf')).toMatchObject({ outcome: 'captured', depth: 3 });
    expect(entryAt(result, '/beyond')).toMatchObject({ outcome: 'skipped', reason: 'too-deep' });
  });

  test('an error is retried as often as set, and a POST never', async () => {
    const fail = (_, response) => response.writeHead(500).end('Broken');
    await servePages(1, fail, {
      '/': `${linksTo(['/page/0'])}<form method="post" action="/search"><input name="q" value="x"></form>`,
      '/search': fail,
    });
    await crawl({ retries: 2, submitForms: 'all' });
    expect(pageRequests()).toHaveLength(3);
    expect(site.requests.filter(({ url }) => url === '/search')).toMatchObject([
      { method: 'POST', body: 'q=x' },
    ]);
  });

  test('the pause between requests holds across visitors', async () => {
    await servePages(4, 'Page');
    await crawl({ delay: 300 });
    expect(pageRequests().at(-1).at - site.requests[0].at).toBeGreaterThan(3 * 300);
  });

  test('the timeout starts after its delay', async () => {
    await servePages(1, (_, response) => setTimeout(() => response.end('Slow'), 1600));
    const outcomeWith = async (timeoutDelay) => {
      const settings = { ...NO_SURVEY, render, timeout: 1, retries: 0, timeoutDelay };
      const { entries } = await ext.crawl(site.url('/page/0'), settings);
      return entries[0].reason ?? entries[0].outcome;
    };
    expect([await outcomeWith(0), await outcomeWith(60)]).toEqual(['timeout', 'captured']);
  });

  test.each([429, 503])(
    'a host that answers %i is left alone as long as it asks',
    async (status) => {
      await servePages(1, (_, response) =>
        pageRequests().length > 1
          ? response.end('Page')
          : response.writeHead(status, { 'retry-after': '1' }).end(),
      );
      expect(capturedPaths(await crawl({ retries: 0 }))).toEqual(['/', '/page/0']);
      const [first, second] = pageRequests();
      expect(second.at - first.at).toBeGreaterThanOrEqual(1000);
    },
  );

  test('a redirect to a URL that a label showed to be a sign-out is not followed', async () => {
    site = await serve({
      '/': `<a href="/s?x=1">Sign out</a> ${linksTo(['/old'])}`,
      '/old': redirectTo('/s?x=1'),
    });
    expect(entryAt(await crawl(), '/old')).toMatchObject({
      outcome: 'skipped',
      reason: 'sign-out',
    });
    expect(site.requests.map(({ url }) => url)).not.toContain('/s?x=1');
  });

  test('styles and icons that are named like commands are kept', async () => {
    site = await serve({
      '/': '<link rel="stylesheet" href="/reset.css"><img loading="lazy" hidden src="/delete.svg">',
      '/reset.css': 'body { margin: 0 }',
      '/delete.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
    });
    const stored = (await crawl()).responses.map(({ url }) => url);
    expect(stored).toEqual(
      expect.arrayContaining([site.url('/reset.css'), site.url('/delete.svg')]),
    );
  });

  test('a page is captured once, however many addresses lead to it', async () => {
    site = await serve({
      '/': linksTo(['/old', '/older', '/known', '/to-known']),
      '/old': redirectTo('/new'),
      '/older': redirectTo('/new'),
      '/new': linksTo(['/new']),
      '/to-known': redirectTo('/known'),
      '/known': 'Known',
    });
    const { captures } = await crawl();
    expect(captures.map(({ url }) => url).sort()).toEqual(
      ['/', '/known', '/new'].map((it) => site.url(it)),
    );
  });
});

describe('applications that concurrency could harm', () => {
  const crawl = (settings = {}) => ext.crawl(site.url('/'), { ...NO_SURVEY, ...settings });

  test('a refresh token is never used twice', async () => {
    let current = 0;
    let reused = 0;
    const app = `<body><h1>App</h1><script type="module">
      const body = JSON.stringify({ refresh_token: localStorage.token ?? '0' });
      const response = await fetch('/api/session', { method: 'POST', body });
      localStorage.token = await response.text();
      document.body.append(response.ok ? 'Signed in' : 'Revoked');</script>`;
    await servePages(6, app, {
      '/api/session': (_, response, body) => {
        if (JSON.parse(body).refresh_token === String(current)) current += 1;
        else reused += 1;
        setTimeout(() => response.writeHead(reused ? 401 : 200).end(String(current)), 100);
      },
    });
    const result = await crawl();
    expect(reused).toBe(0);
    for (const path of numbered(6))
      expect(await markupAt(ext, result, path)).toContain('Signed in');
  });

  test('a server that takes one request at a time is captured whole', async () => {
    let turn = Promise.resolve();
    await servePages(14, (_, response) => {
      turn = turn
        .then(() => new Promise((resolve) => setTimeout(resolve, 500)))
        .then(() => response.end('Page'));
    });
    const { run } = await crawl({ timeout: 3, concurrency: 16, retries: 2 });
    expect(run.counts).toMatchObject({ captured: 15, failed: 0 });
  });

  test('a stream in every tab does not stall the others', async () => {
    const app = `<body><h1>App</h1><script>new EventSource('/events').onmessage = async () =>
      document.body.append(await (await fetch('/data', { cache: 'no-store' })).text())</script>`;
    const routes = { '/events': sendEvents, '/data': 'Loaded', '/': app + linksTo(numbered(12)) };
    await servePages(12, app, routes);
    const result = await crawl({ timeout: 600 });
    for (const path of numbered(12)) expect(await markupAt(ext, result, path)).toContain('Loaded');
  });

  test('pages that bounce through a sign-on server are captured, and it is not', async () => {
    const signOn = await serve((request, response) => {
      const back = new URL(request.url, signOn.origin).searchParams.get('back');
      response.end(`${linksTo(['/about'])}<form method="post" action="${site.url(`/acs?back=${back}`)}">
        <input type="hidden" name="SAMLResponse" value="c2lnbmVk"></form><script>document.forms[0].submit()</script>`);
    });
    const passes = new Set();
    await servePages(
      3,
      (request, response) => {
        if (passes.delete(request.url)) return response.end('Behind sign-on');
        redirectTo(signOn.url(`/sso?back=${request.url}`, 'idp.test'))(request, response);
      },
      {
        '/acs': (request, response) => {
          const back = request.url.split('=')[1];
          passes.add(back);
          redirectTo(back, 303)(request, response);
        },
      },
    );
    const result = await crawl();
    await signOn.close();
    for (const path of numbered(3))
      expect(await markupAt(ext, result, path)).toContain('Behind sign-on');
    expect(
      [...result.entries, ...result.responses].filter(({ url }) => url.includes('idp.test')),
    ).toEqual([]);
    expect(signOn.requests.map(({ url }) => url)).not.toContain('/about');
  });
});
