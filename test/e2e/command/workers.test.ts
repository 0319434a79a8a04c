import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isListening } from '../../../cli/browser/profile';
import { jsonLines, readZip } from '../../fixtures/read-zip';
import { REDIS_PASSWORD, startRedis } from '../../fixtures/redis-server';
import { KEYS, startS3 } from '../../fixtures/s3-server';
import { type Routes, serve } from '../../fixtures/server';
import { startProxy } from '../../fixtures/tinyproxy';
import { COMMAND, createWorkplace, writeBrowserWrapper } from '../support/command';
import { IN_FIREFOX } from '../support/firefox';
import { linksTo, redirectTo } from '../support/results';
import { lacks } from '../support/system';
import { startWorker } from '../support/workers';
import { capturedPaths } from './zip';

const SESSIONS = ['q7Zk2Lw9Xc4Vb8Nm1Rt5', 'h3Js8Dk1Pq6Wx0Ty4Ub9', 'm5Fc9Gv2Hb7Jn4Kx8Lz1'];
const LATE_SECRET = 'w8Er3Ty6U';
const PROXY_PASSWORD = 'Zq8xLm2Pw7Rn';
const QUICK = '--no-sitemap --no-robots-sitemaps --out a.zip'.split(' ');

const paths = (count) => Array.from({ length: count }, (_, n) => `/p${n}`);
const sessionOf = ({ headers }) => /sid=(\w+)/.exec(headers.cookie ?? '')?.[1];
const pages = (count, answer) => Object.fromEntries(paths(count).map((path) => [path, answer]));

async function serveSite(routes: Routes) {
  const site = await serve(routes);
  onTestFinished(() => site.close());
  return { ...site, hits: (path) => site.requests.filter(({ url }) => url.startsWith(path)) };
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

test('the command loads Redis’s libraries only when it needs them', () => {
  const imports = readFileSync(COMMAND, 'utf8').match(/(import\(|from )"(bullmq|ioredis)"/g);
  expect(new Set(imports)).toEqual(new Set(['import("bullmq"', 'import("ioredis"']));
});

test('a malformed --account is refused without being quoted', async () => {
  const place = await createWorkplace();
  onTestFinished(() => place.close());
  const flags = '--redis 127.0.0.1 --store shared --account https://ada:hunter2'.split(' ');
  const { code, stderr } = await place.run('worker', ...flags);
  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringMatching(/^dragline: --account must be (?!.*hunter).*\n$/),
  });
});

// Once is enough: only the worker's side differs by browser, and the last worker is a Firefox.
describe.skipIf(IN_FIREFOX || lacks('redis-server', 'tinyproxy-bin'))(
  'a crawl on three workers',
  () => {
    const scratch = mkdtempSync(join(tmpdir(), 'dragline-fleet-'));
    const store = join(scratch, 'store');
    const proxyEnv = { DRAGLINE_PROXY_PASSWORD: PROXY_PASSWORD };
    let redis, proxy, viaProxy, place, flags, workers;

    function expectOnlySiteInProxy(site) {
      expect(proxy.log()).toContain(site.url('/p0'));
      expect(proxy.log()).not.toMatch(/\.(opening|bulletin|delivery)/);
    }

    const signalAll = (signal, except?) =>
      workers.forEach(
        ({ child }, index) => void (SESSIONS[index] === except || child.kill(signal)),
      );

    /** The one worker that is left running takes the link, and the form stays in the queue. */
    function linkAndQueuedForm(link, action) {
      onTestFinished(() => signalAll('SIGCONT'));
      return (request, response) => {
        signalAll('SIGSTOP', sessionOf(request));
        response.end(
          `<a href="${link}">P</a><form method="post" action="${action}"><input name="q" value="a"></form>`,
        );
      };
    }

    beforeAll(async () => {
      [redis, place] = await Promise.all([startRedis(), createWorkplace()]);
      proxy = await startProxy('ada', PROXY_PASSWORD);
      viaProxy = ['--proxy', proxy.address, '--proxy-user', 'ada'];
      flags = ['--redis', redis.url, '--store', store];
      workers = await Promise.all(
        SESSIONS.map((session, index) => {
          const file = join(scratch, `${index}.txt`);
          writeFileSync(file, `127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t${session}\n`);
          return startWorker([...flags, '--cookies', file], proxyEnv);
        }),
      );
    });
    afterAll(async () => {
      await Promise.all([place, proxy, ...(workers ?? [])].map((it) => it.close()));
      await redis.close();
      rmSync(scratch, { recursive: true });
    });

    test('keeps the pause between requests and the page limit, through a proxy', async () => {
      const { open, opened } = gate();
      const site = await serveSite({
        '/': linksTo(paths(20)),
        // A worker has one tab, so the second request is another's.
        ...pages(20, ({ url }, response) => {
          if (site.hits('/p').length > 1) open();
          opened.then(() => response.end(url));
        }),
      });
      const more = '--no-render --delay 500 --max-pages 6 --concurrency 1 --timeout 120'.split(' ');
      const { code, stderr } = await place.run(
        'crawl',
        site.url(),
        ...flags,
        ...QUICK,
        ...more,
        ...viaProxy,
      );

      expect(code, stderr).toBe(0);
      expect(await capturedPaths(place.path('a.zip'))).toHaveLength(6);
      expect(site.hits('/p')).toHaveLength(5);
      expect(new Set(site.hits('/p').map(sessionOf)).size).toBeGreaterThan(1);
      // The five pages are found only once the first has been asked for, with four pauses between them.
      const [home, last] = [site.requests[0], site.hits('/p').at(-1)];
      expect(last.at - home.at).toBeGreaterThanOrEqual(4 * 500);
      expectOnlySiteInProxy(site);
      expect(redis.heard()).not.toContain(PROXY_PASSWORD);
    });

    test('holds back a queued POST for a Retry-After, and sends it after a pause of the run', async () => {
      const { open, opened } = gate();
      const site = await serveSite({
        '/': linkAndQueuedForm('/p', '/ask'),
        '/p': (_, response) =>
          site.hits('/p').length > 1
            ? response.end('Page')
            : opened.then(() => response.writeHead(429, { 'retry-after': '600' }).end()),
        '/ask': 'Answer',
      });
      const more = '--no-render --concurrency 1 --submit-forms all --timeout 2 --timeout-delay 120';
      const crawl = place.start(['crawl', site.url(), ...flags, ...QUICK, ...more.split(' ')]);
      await expect
        .poll(() => site.hits('/p').length > 0 && redis.heard().includes('/ask'))
        .toBe(true);
      const before = redis.heard().length;
      open();
      await expect.poll(() => redis.heard().slice(before)).toMatch(/"set" "[^"]*limiter"/i);
      signalAll('SIGCONT');
      crawl.child.kill('SIGINT');
      expect((await crawl.ended).code).toBe(130);
      expect(site.hits('/ask')).toEqual([]);

      expect((await place.run('resume', ...flags, '--out', 'a.zip')).code).toBe(0);
      expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', '/ask', '/p']);
      expect(site.hits('/ask')).toHaveLength(1);
    });

    test('pauses for a worker that is signed out where the others are not', async () => {
      const { open, opened } = gate();
      const site = await serveSite({
        '/': linksTo(paths(3)),
        '/login': '<title>Sign in</title><form method="post"><input type="password"></form>',
        ...pages(3, (request, response) => {
          // Each worker gets one of them.
          if (site.hits('/p').length === 3) open();
          const isSignedIn = sessionOf(request) !== SESSIONS[0];
          opened.then(() =>
            isSignedIn ? response.end('Private') : redirectTo('/login')(request, response),
          );
        }),
      });
      const more = '--no-render --concurrency 1 --timeout 120 --json'.split(' ');
      const { code, stdout } = await place.run('crawl', site.url(), ...flags, ...QUICK, ...more);
      const { counts, notices } = JSON.parse(stdout);
      const [name] = /Worker \S+/.exec(workers[0].output.stderr);
      expect({ code, counts }).toMatchObject({
        code: 3,
        counts: { captured: 3, queued: 1, skipped: 0 },
      });
      expect(notices[0].text).toContain(`${name} is not signed in`);
    });

    test('loses nothing when Redis restarts empty, and sends no POST twice', async () => {
      const { open, opened } = gate();
      const site = await serveSite({
        '/': `<form method="post" action="/find"><input name="q" value="a"></form>${linksTo(paths(2))}`,
        '/find': (_, response) => opened.then(() => response.end(linksTo(paths(12)))),
        ...pages(12, ({ url }, response) => opened.then(() => response.end(url))),
      });
      const more = '--no-render --submit-forms all --concurrency 16 --timeout 120'.split(' ');
      const crawl = place.start(['crawl', site.url(), ...flags, ...QUICK, ...more]);
      await expect.poll(() => site.hits('/find').length).toBe(1);
      await redis.kill();
      await expect.poll(() => crawl.output.stderr).toContain('Lost Redis');
      const before = redis.heard().length;
      await redis.start();
      await expect.poll(() => redis.heard().slice(before)).toContain('/find');
      open();

      const { code, stderr } = await crawl.ended;
      expect(code, stderr).toBe(0);
      expect(stderr).toContain(`Lost Redis at redis://127.0.0.1:${redis.port}.`);
      expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', '/find', ...paths(12)].sort());
      expect(site.hits('/find')).toHaveLength(1);
    });

    test('is resumed after its coordinator is killed, and then sends a queued POST', async () => {
      const { open, opened } = gate();
      const site = await serveSite({
        '/': linkAndQueuedForm('/p0', '/later'),
        '/later': 'Answer',
        ...pages(6, (_, response) => opened.then(() => response.end(linksTo(paths(6))))),
      });
      const more = '--no-render --concurrency 1 --submit-forms all'.split(' ');
      const crawl = place.start(['crawl', site.url(), ...flags, ...QUICK, ...more]);
      await expect
        .poll(() => site.hits('/p').length > 0 && redis.heard().includes('/later'))
        .toBe(true);
      const second = await place.run('crawl', site.url(), ...flags, ...QUICK);
      expect(second.stderr).toMatch(/^dragline: Another run is using redis:.*\n$/);
      crawl.child.kill('SIGKILL');
      await expect.poll(() => isListening(join(place.profile, 'SingletonSocket'))).toBe(false);
      signalAll('SIGCONT');
      open();

      const env = { DRAGLINE_REDIS_PASSWORD: REDIS_PASSWORD };
      const { code, stderr } = await place.start(['resume', '--out', 'a.zip'], env).ended;
      expect(code, stderr).toBe(0);
      expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', '/later', ...paths(6)]);
      expect(site.hits('/later')).toHaveLength(1);
      expect(site.hits('/').filter(({ url }) => url === '/')).toHaveLength(1);
      expect(readdirSync(store)).toEqual(['dragline-store']);
    });

    test('has every page once when a worker is killed, and passes on no secret', async () => {
      let victim;
      let crawl;
      const site = await serveSite({
        '/sitemap.xml': (_, response) => response.end(site.url('/listed')),
        '/listed': `<p id="user-${LATE_SECRET}">${btoa(LATE_SECRET)}</p><a href="/x?a=7">Sign out</a><a href="/hop">On</a>`,
        '/hop': redirectTo('/x?a=7'),
        '/': (request, response) => {
          // So that the first delivery stays in the store to be read.
          if (site.requests.length === 1) crawl.child.kill('SIGSTOP');
          const own = paths(3).map((path) => `/own${path}?access_token=${sessionOf(request)}&a=1`);
          response.end(`<link rel="stylesheet" href="/a.css">${linksTo([...paths(9), ...own])}`);
        },
        '/a.css': 'p { color: green }',
        ...pages(9, ({ url }, response) => {
          if (url === '/p8') response.setHeader('set-cookie', `auth=${LATE_SECRET}`);
          response.end(`<script>document.write('Ran ' + location.pathname)</script>`);
        }),
        ...Object.fromEntries(
          paths(3).map((path) => [
            `/own${path}`,
            (request, response) => {
              const session = sessionOf(request);
              victim ??= session;
              if (session === victim)
                return workers[SESSIONS.indexOf(victim)].child.kill('SIGKILL');
              response.writeHead(request.url.includes(session) ? 200 : 400).end('Own');
            },
          ]),
        ),
      });
      const more = '--concurrency 2 --out a.zip --out a.wacz'.split(' ');
      crawl = place.start(['crawl', site.url(), ...flags, ...more]);
      onTestFinished(() => void crawl.child.kill('SIGCONT'));
      const delivery = () =>
        readdirSync(store, { recursive: true }).find((name) => name.endsWith('.delivery'));
      await expect.poll(delivery).toBeDefined();
      const stored = String(gunzipSync(readFileSync(join(store, delivery()))));
      crawl.child.kill('SIGCONT');
      const { code, stderr } = await crawl.ended;

      expect(code, stderr).toBe(0);
      expect(victim).toBeDefined();
      const expected = ['/', '/listed', ...paths(9), ...paths(3).map((path) => `/own${path}`)];
      expect(await capturedPaths(place.path('a.zip'))).toEqual(expected.sort());
      const files = await readZip(place.path('a.zip'));
      const missed = jsonLines(files.get('pages.jsonl')).filter((it) => it.outcome !== 'captured');
      expect(missed.map(({ reason }) => reason)).toEqual(['sign-out', 'sign-out']);
      expect(site.hits('/x')).toEqual([]);
      expect(site.requests.filter((it) => !SESSIONS.includes(sessionOf(it)))).toEqual([]);

      const text = [...files.values()].join();
      expect(text).toContain('Ran /p4');
      expect([...(await readZip(place.path('a.wacz'))).keys()]).toContain('datapackage.json');
      expect(text).toContain('color: green');
      expect(text).not.toMatch(new RegExp(`${LATE_SECRET}|${btoa(LATE_SECRET)}`));
      for (const seen of [text, stored, redis.heard()]) {
        expect(seen).toContain('access_token=');
        expect(seen).not.toMatch(new RegExp(SESSIONS.join('|')));
      }
    });

    test.skipIf(lacks('python3-swift'))(
      'goes through S3, and sends away workers with another store',
      async () => {
        const s3 = await startS3('shared');
        onTestFinished(() => s3.close());
        const env = {
          ...proxyEnv,
          AWS_ENDPOINT_URL: s3.endpoint,
          AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
          AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
        };
        const site = await serveSite({
          '/': `<p>${LATE_SECRET}</p>${linksTo(paths(2))}`,
          ...pages(2, (_, response) =>
            response.writeHead(200, { 'set-cookie': `auth=${LATE_SECRET}` }).end('Page'),
          ),
        });
        const through = ['--redis', redis.url, '--store', 's3://shared/my runs'];
        const crawl = place.start(['crawl', site.url(), ...through, ...QUICK, ...viaProxy], env);
        const others = await Promise.all(workers.map(({ ended }) => ended));
        const sentAway = others.filter(({ code }) => code === 1);
        expect(sentAway.at(0)?.stderr).toContain('is not the one that the coordinator uses');
        const worker = await startWorker(
          [...through, '--browser', await writeBrowserWrapper(scratch, [], true)],
          env,
        );
        onTestFinished(worker.close);

        const { code, stderr } = await crawl.ended;
        expect(code, stderr).toBe(0);
        expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', '/p0', '/p1']);
        expect([...(await readZip(place.path('a.zip'))).values()].join()).not.toContain(
          LATE_SECRET,
        );
        expectOnlySiteInProxy(site);
        const written = s3.requests.filter(
          ({ method, url }) => method === 'PUT' && /\.(delivery|opening)$/.test(url),
        );
        expect(written).toHaveLength(4);
        for (const { url } of written)
          expect(await s3.object(decodeURIComponent(url.replace('/shared/', '')))).toBeUndefined();
        worker.child.kill('SIGINT');
        expect(await worker.ended).toMatchObject({
          code: 0,
          stdout: expect.stringContaining('visited 3 pages'),
        });
      },
    );

    test('says in one line, without the password, that Redis is down', async () => {
      await redis.kill();
      for (const command of [['worker'], ['crawl', 'site.test']]) {
        expect(await place.run(...command, ...flags)).toEqual({
          code: 1,
          stdout: '',
          stderr: `dragline: Cannot use Redis at redis://127.0.0.1:${redis.port}: the connection was refused. Is it running?\n`,
        });
      }
    });
  },
);
