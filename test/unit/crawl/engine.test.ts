import 'fake-indexeddb/auto';
import { describe, expect, test, vi } from 'vitest';
import { Redactor } from '../../../lib/capture/redact/redactor';
import { isRefused, SIGN_ON_WORDS } from '../../../lib/crawl/sign-in-page';
import { statusOf } from '../../../lib/export/run-description';
import { createEngine, HOME, links, redirect } from './engine';

vi.mock('webextension-polyfill', () => ({ default: { cookies: { getAll: async () => [] } } }));
vi.mock('../../../lib/browser/redirects', () => ({
  watchRedirect: () => ({ failure: async () => undefined, stop() {} }),
}));

const PAGES = [...'abcdefghijkl'].map((name) => `/${name}`);
const PASSWORD_FORM = '<form method="post"><input name="user"><input type="password"></form>';
const never = () => new Promise(() => {});
const busy = (seconds) => new Response('', { status: 429, headers: { 'retry-after': seconds } });
const logged = (engine, words) =>
  engine.until(() => engine.db.log.filter(({ text }) => text.includes(words)).count());

describe('a sign-in that expires', () => {
  const LEGAL = `<title>Sign in</title>${'Use is monitored. '.repeat(300)}${PASSWORD_FORM}`;

  describe.each([1, 8])('with %i at once', (concurrency) => {
    test.each([
      ['asks for an address first', (path) => redirect(`/users/sign_in?next=${path}`)],
      ['has a name that says nothing', (path) => redirect(`/zugang?weiter=${path}`)],
      ['is at one address that says nothing', () => redirect('/zugang')],
      ['is on another host', () => redirect('http://id.test/zugang')],
      ['comes at every address with a long notice', () => LEGAL],
    ])('pauses the run when its page %s, and loses no page', async (_, turnAway) => {
      let left = 4;
      const engine = createEngine((path) => {
        if (/zugang|sign_in/.test(path)) return '<button>Weiter</button>';
        return --left < 0 ? turnAway(path) : `<title>Private</title>${links(PAGES)}`;
      });
      const { run } = await engine.crawl({ concurrency });
      expect(run).toMatchObject({ status: 'paused', notices: [{ kind: 'sign-in' }] });

      left = Number.POSITIVE_INFINITY;
      await engine.runs['run.resume']({ runId: run.id });
      const { entries } = await engine.result(run.id);
      expect(entries.map(({ title }) => title)).toEqual(['/', ...PAGES].map(() => 'Private'));
    });
  });

  test('is not suspected of old addresses that all lead home', async () => {
    const engine = createEngine((path) => (path === '/' ? links(PAGES) : redirect('/')));
    expect((await engine.crawl()).run.status).toBe('complete');
  });

  test('shows in data that a script is refused, unless a second try works', () => {
    const page = (...statuses) => ({
      kind: 'page',
      status: 200,
      exchanges: statuses.map((status) => ({ kind: 'data', url: '/me', status })),
    });
    expect([page(401), page(401, 200), page()].map(isRefused)).toEqual([true, false, false]);
  });

  test('is not read into ordinary words', () => {
    const paths = ['/design-in-use', '/catalog-on-line', '/wp-login.php', '/UserLogin', '/sign_in'];
    expect(paths.filter((path) => SIGN_ON_WORDS.test(path))).toEqual(paths.slice(2));
  });
});

test('a start URL that leads to a sign-in without a password field pauses the run', async () => {
  const engine = createEngine((path) =>
    path === '/' ? redirect('/users/sign_in?next=/') : '<button>Use single sign-on</button>',
  );
  const { run } = await engine.crawl();
  expect(run).toMatchObject({ status: 'paused', counts: { captured: 0, queued: 1 } });
});

test('a visit that ended on a sign-on server with nothing to fill in is made once more', async () => {
  const engine = createEngine(() =>
    engine.requests.length === 1 ? redirect('http://id.test/sso') : 'Page',
  );
  expect((await engine.crawl()).outcomes).toEqual({ '/': 'captured' });
});

test('a run that captured nothing but a sign-in form says so', async () => {
  const { run } = await createEngine(() => PASSWORD_FORM).crawl();
  expect(run.notices.map(({ text }) => text).join()).toContain('--sign-in');
});

test('pages that each bring a token of their own are redacted about once', async () => {
  const redactions = vi.spyOn(Redactor.prototype, 'snapshot');
  const paths = Array.from({ length: 60 }, (_, index) => `/${index.toString(26)}x`);
  const engine = createEngine(
    (path) =>
      `${path} ${links(paths)}<input type="hidden" name="csrf_token" value="${crypto.randomUUID()}">`,
  );
  const { run } = await engine.crawl();
  expect(run.counts.captured).toBe(61);
  expect(redactions.mock.calls.length).toBeLessThanOrEqual(61 + 8);
});

test('sitemaps that were behind the sign-in are read after it', async () => {
  let isSignedIn = false;
  const engine = createEngine((path) => {
    if (!isSignedIn) return path === '/login' ? PASSWORD_FORM : redirect('/login');
    return path === '/sitemap.xml' ? `<urlset><url><loc>${HOME}/a</loc></url></urlset>` : 'Page';
  });
  const { run } = await engine.crawl({ sitemap: true });
  isSignedIn = true;
  await engine.runs['run.resume']({ runId: run.id });
  expect((await engine.result(run.id)).outcomes).toEqual({ '/': 'captured', '/a': 'captured' });
});

describe('a list', () => {
  test('whose run is stopped on its first site still names the others', async () => {
    const engine = createEngine(() => busy('600'));
    const runId = await engine.start({}, [`${HOME}/`, 'http://other.test/']);
    await logged(engine, 'pause');
    await engine.runs['run.stop']({ runId });
    const { outcomes } = await engine.result(runId);
    expect(outcomes).toEqual({ '/': 'stopped', 'http://other.test/': 'stopped' });
  });

  test('that is long is captured whole, and stays out of the record that each commit rewrites', async () => {
    const urls = Array.from({ length: 1000 }, (_, index) => `${HOME}/record/${index}`);
    const engine = createEngine((path) => path);
    const { run } = await engine.crawl({ depth: 0, maxPages: 5 }, urls);
    expect(run).toMatchObject({ urlCount: 1000, counts: { captured: 5, queued: 995 } });
    expect(JSON.stringify(run).length).toBeLessThan(10_000);
  });

  test('of many sites stays out of that record too', async () => {
    const urls = Array.from({ length: 1000 }, (_, index) => `http://s${index}.test/`);
    const { run } = await createEngine((path) => path).crawl({ maxPages: 5 }, urls);
    expect(run).toMatchObject({ siteCount: 1000, counts: { captured: 5, queued: 995 } });
    expect(JSON.stringify(run).length).toBeLessThan(10_000);
  });

  test('of sites that all lead elsewhere shows a bounded number of hints', async () => {
    const urls = Array.from({ length: 30 }, (_, index) => `http://s${index}.test/`);
    const engine = createEngine((path) => (path.includes('//s') ? redirect(`${HOME}/`) : 'Page'));
    expect((await engine.crawl({}, urls)).run.notices).toHaveLength(20);
  });
});

describe('a request that waits for its turn', () => {
  const FORM = '<form method="post" action="/search"><input name="q" value="x"></form>';

  test('is not sent once it is excluded', async () => {
    let runId;
    const engine = createEngine(async (path) => {
      if (path === '/a') await engine.runs['run.exclude']({ runId, pattern: '/b' });
      return links(['/a', '/b']);
    });
    runId = await engine.start({ delay: 1000 });
    expect((await engine.result(runId)).outcomes['/b']).toBe('excluded');
    expect(engine.requests).toEqual(['/', '/a']);
  });

  test('is sent after a pause, even as a POST', async () => {
    const engine = createEngine((path) => (path === '/' ? FORM : 'Found'));
    const runId = await engine.start({ delay: 60_000, submitForms: 'all' });
    await logged(engine, 'Captured');
    await engine.runs['run.pause']({ runId });
    await engine.runs['run.resume']({ runId, settings: { delay: 0 } });
    expect((await engine.result(runId)).outcomes['/search']).toBe('captured');
  });
});

describe('robots.txt', () => {
  const robots = () => new Response('User-agent: *\nDisallow: /private');
  const site = (path) => {
    if (path === '/robots.txt') return robots();
    return path === '/go' ? redirect('/private/b') : links(['/go', '/private/a']);
  };

  test('holds for redirects, and whatever is excluded', async () => {
    const engine = createEngine(site);
    await engine.crawl({ honorRobots: true, exclude: ['.txt'] });
    expect(engine.requests).toEqual(['/robots.txt', '/', '/go']);
  });

  test('is asked for again when the server is busy', async () => {
    const engine = createEngine((path) => (engine.requests.length === 1 ? busy('0') : site(path)));
    expect((await engine.crawl({ honorRobots: true })).outcomes['/private/a']).toBe('robots');
  });

  test('still holds for a page that is retried after Skip site', async () => {
    const engine = createEngine((path) => (engine.requests.length === 1 ? never() : site(path)));
    const runId = await engine.start({ honorRobots: true }, [`${HOME}/private/a`]);
    await engine.until(() => engine.requests.length);
    await engine.runs['run.skipSite']({ runId });
    expect((await engine.result(runId)).outcomes).toEqual({ '/private/a': 'site-skipped' });
    await engine.runs['run.requeue']({ runId, keys: [`${HOME}/private/a`] });
    expect((await engine.result(runId)).outcomes).toEqual({ '/private/a': 'robots' });
  });
});

test('a redirect is no further step away', async () => {
  const site = { '/': links(['/a', '/old']), '/a': links(['/new']), '/new': links(['/leaf']) };
  const engine = createEngine((path) => (path === '/old' ? redirect('/new') : (site[path] ?? '')));
  const { outcomes } = await engine.crawl({ depth: 2, concurrency: 1 });
  expect(outcomes['/leaf']).toBe('captured');
});

describe('an approved command', () => {
  const COMMAND = '/delete?id=1';

  test('is sent even when it was approved while the run was finishing', async () => {
    const packed = Promise.withResolvers();
    const engine = createEngine(
      () => links([COMMAND]),
      () => packed.promise,
    );
    const runId = await engine.start();
    await engine.until(async () => (await engine.db.runs.get(runId)).status === 'finishing');
    const approving = engine.runs['run.requeue']({ runId, keys: [HOME + COMMAND] });
    await engine.db.entries.toArray();
    setTimeout(packed.resolve, 50);
    await approving;
    expect((await engine.result(runId)).outcomes[COMMAND]).toBe('captured');
  });

  test('is not sent again when its visit is cut short', async () => {
    let hasExpired = false;
    const engine = createEngine(() => (hasExpired ? PASSWORD_FORM : links([COMMAND])));
    const { run } = await engine.crawl();
    hasExpired = true;
    await engine.runs['run.requeue']({ runId: run.id, keys: [HOME + COMMAND] });
    await engine.result(run.id);
    hasExpired = false;
    await engine.runs['run.resume']({ runId: run.id });
    await engine.result(run.id);
    expect(engine.requests.filter((path) => path === COMMAND)).toHaveLength(1);
  });
});

test('a run that is stopped behind another is packaged once', async () => {
  const packed = Promise.withResolvers();
  const deliver = vi.fn(() => packed.promise);
  const engine = createEngine(never, deliver);
  const [first, second] = [await engine.start(), await engine.start()];
  await engine.runs['run.stop']({ runId: second });
  await engine.runs['run.cancel']({ runId: first });
  await engine.supervisor.advance();
  setTimeout(packed.resolve, 50);
  expect((await engine.result(second)).run.status).toBe('stopped');
  expect(deliver).toHaveBeenCalledOnce();
});

test('a stopped run of which one page is retried is still packaged as stopped', async () => {
  const deliver = vi.fn(async () => {});
  let isBusy = true;
  const engine = createEngine(() => (isBusy ? busy('600') : 'Page'), deliver);
  const runId = await engine.start({}, [`${HOME}/`, 'http://other.test/']);
  await logged(engine, 'pause');
  await engine.runs['run.stop']({ runId });
  await engine.result(runId);
  isBusy = false;
  await engine.runs['run.requeue']({ runId, keys: [`${HOME}/`] });
  const { run } = await engine.result(runId);
  expect([run.counts.captured, run.status]).toEqual([1, 'stopped']);
  expect(statusOf(deliver.mock.lastCall[0])).toBe('stopped');
});

test('the export at the end of a run that captured nothing says that it failed', async () => {
  const deliver = vi.fn(async () => {});
  const engine = createEngine(() => new Response('', { status: 404 }), deliver);
  const { run } = await engine.result(await engine.start({}));
  expect([run.status, statusOf(deliver.mock.lastCall[0])]).toEqual(['failed', 'failed']);
});

test('a token in an address that a message quotes is removed', async () => {
  const token = 'Zk3x9QpL72mVbN84tRwYc1Hs';
  const engine = createEngine(never);
  const runId = await engine.start();
  await engine.until(() => engine.requests.length);
  const text = `A dialog waits on ${HOME}/a?access_token=${token}.`;
  engine.supervisor.engagement.needUser({ kind: 'prompt', text });
  await logged(engine, 'A dialog');
  const stored = [await engine.db.runs.get(runId), await engine.db.log.toArray()];
  expect(JSON.stringify(stored)).not.toContain(token);
});

test('a stylesheet that the server failed to give once is asked for again after a resume', async () => {
  let isDown = true;
  const engine = createEngine((path) => {
    if (path !== '/a.css') return `<link rel="stylesheet" href="/a.css">${links(['/a'])}`;
    return new Response(isDown ? '' : 'b{}', { status: isDown ? 502 : 200 });
  });
  const { run } = await engine.crawl({ maxPages: 1 });
  isDown = false;
  await engine.runs['run.resume']({ runId: run.id, settings: { maxPages: 5 } });
  const { counts } = (await engine.result(run.id)).run;
  const responses = await engine.db.responses.filter(({ url }) => url.endsWith('.css')).toArray();
  expect(responses.at(-1).status).toBe(200);
  const sizes = (await engine.db.storedBodies.toArray()).map(({ size }) => size);
  expect(counts.bytes).toBe(sizes.reduce((sum, size) => sum + size));
});
