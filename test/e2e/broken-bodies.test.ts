import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LIMITS } from '../../lib/crawl/limits';
import { serve } from '../fixtures/server';
import { launchExtension } from './support/extension';
import { entryAt, linksTo, NO_SURVEY, pathOf } from './support/results';

const PDF = { 'content-type': 'application/pdf' };
const BYTES = randomBytes(40_000);
const PACKED = gzipSync(BYTES);
const PAGE = gzipSync(`<p>${BYTES.toString('hex')}`);
const GZIP = { ...PDF, 'content-encoding': 'gzip', 'content-length': PACKED.length };

/** None of these tells its size. */
const WHOLE = {
  '/small': [PDF, BYTES],
  '/named.pdf': [PDF, BYTES],
  '/empty': [PDF, Buffer.alloc(0)],
  '/latin': [{ 'content-type': 'text/csv; charset=latin1' }, Buffer.from('café', 'latin1')],
  '/marked': [{ 'content-type': 'text/csv' }, Buffer.from('\ufeffcafé')],
  '/attached': [
    { 'content-disposition': 'attachment' },
    Buffer.from('<script>fetch("/ran")</script>'),
  ],
};
const BROKEN = {
  '/cut-measured': [{ ...PDF, 'content-length': BYTES.length }, BYTES],
  '/cut-chunked.pdf': [PDF, BYTES],
  '/cut-packed.pdf': [GZIP, PACKED],
  '/cut-chunked': [PDF, BYTES],
  '/cut-packed': [GZIP, PACKED],
  '/cut-page': [{}, Buffer.from('<p>Page '.repeat(1000))],
  '/cut-packed-page': [
    { 'content-type': 'text/html', 'content-encoding': 'gzip', 'content-length': PAGE.length },
    PAGE,
  ],
};

let ext;
let site;

beforeAll(async () => {
  ext = await launchExtension();
  site = await serve(({ url }, response) => {
    if (url === '/packed') return response.writeHead(200, GZIP).end(PACKED);
    if (url === '/wiki/page.pdf')
      return response.end('<img src="/unreadable.png"><script>document.title = "Ran"</script>');
    if (url === '/unreadable.png') {
      response.writeHead(200, { 'content-type': 'image/png' }).write(BYTES.subarray(0, 10_000));
      return setTimeout(() => response.end(BYTES.subarray(10_000)), 1000);
    }
    if (url in WHOLE) return response.writeHead(200, WHOLE[url][0]).end(WHOLE[url][1]);
    if (!(url in BROKEN))
      return response.end(
        linksTo(['/packed', '/wiki/page.pdf', ...Object.keys({ ...WHOLE, ...BROKEN })]),
      );
    const [headers, bytes] = BROKEN[url];
    response
      .writeHead(200, headers)
      .write(bytes.subarray(0, bytes.length / 2), () => response.socket.end());
  });
});
afterAll(() => Promise.all([ext?.close(), site?.close()]));

describe.each([
  ['in tabs', true],
  ['without rendering', false],
])('%s', (_, render) => {
  let result;
  beforeAll(async () => {
    site.requests.length = 0;
    result = await ext.crawl(site.url('/'), { ...NO_SURVEY, render, retries: 0, concurrency: 2 });
  });

  test('a page that is named like a file is captured as a page', () => {
    expect(entryAt(result, '/wiki/page.pdf').title).toBe(render ? 'Ran' : '');
  });

  test('a picture that the browser cannot decode is kept whole', () => {
    const stored = result.responses.filter(({ url, gap }) => url.endsWith('.png') && !gap);
    expect(stored.map(({ size }) => size)).toEqual([BYTES.length]);
  });

  test.each(Object.keys(BROKEN))('%s fails, and nothing of it is kept', (path) => {
    expect(entryAt(result, path)).toMatchObject({ outcome: 'failed', reason: 'network-error' });
    expect([...result.captures, ...result.responses].map(({ url }) => pathOf(url))).not.toContain(
      path,
    );
  });

  test.each([...Object.entries(WHOLE), ['/packed', [GZIP, BYTES]]])(
    '%s is kept exactly',
    async (path, [headers, bytes]) => {
      const capture = result.captures.find(({ url }) => pathOf(url) === path);
      const [mimeType] = (headers['content-type'] ?? 'text/html').split(';');
      expect(capture).toMatchObject({ kind: 'file', mimeType });
      expect((await ext.body(capture.body)).equals(bytes)).toBe(true);
      // A tab cannot tell whether such a file was whole, so it is asked for again.
      const requests = site.requests.filter(({ url }) => url === path || url === '/ran');
      expect(requests).toHaveLength(render && !path.endsWith('.pdf') ? 2 : 1);
    },
  );
});

test('a reply that stalls and requests that are reset are listed as missing', async () => {
  const reset = (_, response) => response.socket.resetAndDestroy();
  const broken = await serve({
    '/': `<script src=/dead.js></script><script src=/sound.js></script><script>
      for (const url of ['/stalled', '/dead', '/sound']) fetch(url).then((it) => it.text());
      const leaving = new AbortController();
      fetch('/unwanted', leaving).catch(() => {});
      leaving.abort();
    </script><p>Page`,
    '/dead.js': reset,
    '/dead': reset,
    '/sound.js': '',
    '/sound': 'Whole',
    '/stalled': (_, response) => response.setHeader('content-type', 'application/json').write('[1'),
  });
  const { captures } = await ext.crawl(broken.url('/'), NO_SURVEY).finally(broken.close);
  expect(captures[0].missing?.map(pathOf).sort()).toEqual(['/dead', '/dead.js', '/stalled']);
});

test('a page that passes the limit for a body is given up, and the crawl goes on', async () => {
  const flood = gzipSync(Buffer.alloc(LIMITS.bodyBytes + 2 ** 20, ' ').fill('<p>Page<!--', 0, 11));
  const endless = await serve({
    '/endless': (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' })
        .write(flood),
    '/next': '<p>Next',
  });
  const urls = [endless.url('/endless'), endless.url('/next')];
  const result = await ext.crawl(urls, { ...NO_SURVEY, concurrency: 1, timeout: 120 });
  await endless.close();
  expect(entryAt(result, '/endless')).toMatchObject({ outcome: 'skipped', reason: 'too-large' });
  expect(entryAt(result, '/next').outcome).toBe('captured');
});
