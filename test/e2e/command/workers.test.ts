import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isListening } from '../../../cli/browser/profile';
import { jsonLines, readZip } from '../../fixtures/read-zip';
import { REDIS_PASSWORD, startRedis } from '../../fixtures/redis-server';
import { KEYS, startS3 } from '../../fixtures/s3-server';
import { type Routes, serve } from '../../fixtures/server';
import { COMMAND, createWorkplace, writeBrowserWrapper } from '../support/command';
import { IN_FIREFOX } from '../support/firefox';
import { linksTo, redirectTo } from '../support/results';
import { lacks } from '../support/system';
import { startWorker } from '../support/workers';
import { capturedPaths } from './zip';

const SESSIONS = ['q7Zk2Lw9Xc4Vb8Nm1Rt5', 'h3Js8Dk1Pq6Wx0Ty4Ub9', 'm5Fc9Gv2Hb7Jn4Kx8Lz1'];
const LATE_SECRET = 'w8Er3Ty6Ui1Op4As7Df2';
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

// Once is enough: only the worker's side differs by browser, and the last worker is a Firefox.
describe.skipIf(IN_FIREFOX || lacks('redis-server'))('a crawl on three workers', () => {
  const scratch = mkdtempSync(join(tmpdir(), 'dragline-fleet-'));
  const store = join(scratch, 'store');
  let redis, place, flags, workers;

  beforeAll(async () => {
    [redis, place] = await Promise.all([startRedis(), createWorkplace()]);
    flags = ['--redis', redis.url, '--store', store];
    workers = await Promise.all(
      SESSIONS.map((session, index) => {
        const file = join(scratch, `${index}.txt`);
        writeFileSync(file, `127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t${session}\n`);
        return startWorker([...flags, '--cookies', file]);
      }),
    );
  });
  afterAll(async () => {
    await Promise.all([place, ...(workers ?? [])].map((it) => it.close()));
    await redis.close();
    rmSync(scratch, { recursive: true });
  });

  test('keeps the pause between requests and the page limit', async () => {
    const site = await serveSite({
      '/': linksTo(paths(20)),
      ...pages(20, async ({ url }, response) => response.end(await sleep(400, url))),
    });
    const more = '--no-render --delay 200 --max-pages 6 --honor-robots'.split(' ');
    const { code, stderr } = await place.run('crawl', site.url(), ...flags, ...QUICK, ...more);

    expect(code, stderr).toBe(0);
    expect(await capturedPaths(place.path('a.zip'))).toHaveLength(6);
    expect(site.hits('/p')).toHaveLength(5);
    expect(new Set(site.hits('/p').map(sessionOf)).size).toBeGreaterThan(1);
    // A busy machine can hold up one request on its way, but cannot hurry those after it.
    const times = site.requests.map(({ at }) => at);
    expect(times.at(-1) - times[0]).toBeGreaterThan((times.length - 1) * 200);
  });

  test('holds back what is already queued when one worker is told to wait', async () => {
    const held = [];
    const site = await serveSite({
      '/': linksTo(paths(5)),
      ...pages(5, ({ url }, response) =>
        held.length < 3 ? held.push(response) : response.end(url),
      ),
    });
    const more = '--no-render --concurrency 1 --timeout 120'.split(' ');
    const crawl = place.start(['crawl', site.url(), ...flags, ...QUICK, ...more]);
    await expect.poll(() => held.length).toBe(3);
    const before = redis.heard().length;
    const refusedAt = Date.now();
    held[0].writeHead(429, { 'retry-after': '1' }).end();
    await expect.poll(() => redis.heard().slice(before)).toMatch(/"set" "[^"]*limiter"/i);
    for (const response of held.slice(1)) response.end('Page');

    expect((await crawl.ended).code).toBe(0);
    expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', ...paths(5)]);
    expect(site.hits('/p')[3].at - refusedAt).toBeGreaterThanOrEqual(1000);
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

  test('is resumed after its coordinator is killed', async () => {
    const { open, opened } = gate();
    const site = await serveSite({
      '/': linksTo(paths(6)),
      ...pages(6, ({ url }, response) => opened.then(() => response.end(url))),
    });
    const crawl = place.start(['crawl', site.url(), ...flags, ...QUICK, '--no-render']);
    await expect.poll(() => site.hits('/p').length).toBeGreaterThan(0);
    const second = await place.run('crawl', site.url(), ...flags, ...QUICK);
    expect(second.stderr).toMatch(/^dragline: Another run is using redis:.*\n$/);
    crawl.child.kill('SIGKILL');
    await expect.poll(() => isListening(join(place.profile, 'SingletonSocket'))).toBe(false);
    open();

    const env = { DRAGLINE_REDIS_PASSWORD: REDIS_PASSWORD };
    const { code, stderr } = await place.start(['resume', '--out', 'a.zip'], env).ended;
    expect(code, stderr).toBe(0);
    expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', ...paths(6)]);
    expect(site.hits('/').filter(({ url }) => url === '/')).toHaveLength(1);
    expect(readdirSync(store)).toEqual(['dragline-store']);
  });

  test('has every page once when a worker is killed, and passes on no secret', async () => {
    let victim;
    let crawl;
    const site = await serveSite({
      '/sitemap.xml': (_, response) => response.end(site.url('/listed')),
      '/listed': `<p>${LATE_SECRET}</p><a href="/x?a=7">Sign out</a><a href="/hop">On</a>`,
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
            if (session === victim) return workers[SESSIONS.indexOf(victim)].child.kill('SIGKILL');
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
    expect(text).not.toContain(LATE_SECRET);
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
        AWS_ENDPOINT_URL: s3.endpoint,
        AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
        AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
      };
      const site = await serveSite({ '/': linksTo(paths(2)), ...pages(2, 'Page') });
      const through = ['--redis', redis.url, '--store', 's3://shared/my runs'];
      const crawl = place.start(['crawl', site.url(), ...through, ...QUICK], env);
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
      const written = s3.requests.filter(
        ({ method, url }) => method === 'PUT' && /\.(delivery|bulletin)$/.test(url),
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
});
