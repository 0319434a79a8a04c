import { createHash, randomBytes } from 'node:crypto';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CDXIndexer, WARCParser } from 'warcio';
import { NO_WORKER } from '../../../lib/browser/export-workers';
import { readServedPage } from '../../../lib/crawl/fetch/served-page';
import { gzipAround, gzipStored } from '../../../lib/export/warc/gzip-member';
import { SortedLines } from '../../../lib/export/warc/sorted-lines';
import { writeWacz } from '../../../lib/export/warc/write-wacz';
import { writeWarc } from '../../../lib/export/warc/write-warc';
import { jsonLines, readZip, zipEntries } from '../../fixtures/read-zip';
import { storedRun } from './stored-run';

const digest = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** Each record with its block exactly as it was written. */
async function recordsOf(warc) {
  const records = [];
  for await (const record of new WARCParser([warc], { parseHttp: false })) {
    const block = Buffer.from(await record.readFully());
    expect(record.warcHeaders.statusline).toBe('WARC/1.1');
    expect(record.warcBlockDigest).toBe(digest(block));
    const header = (name) => record.warcHeader(name);
    records.push({ type: record.warcType, url: record.warcTargetURI, text: String(block), header });
  }
  return records;
}

async function application() {
  const store = await storedRun();
  const html = '<link rel=stylesheet href=/site.css><p>Quarterly figures';
  await store.page('/', html, {
    title: 'Home',
    screenshot: (await store.body('png', 'image/png')).body,
  });
  await store.response('/', 'text/html', html);
  await store.response('/site.css', 'text/css', 'p{background:url(dot.png)}');
  await store.response('/dot.png', 'image/png', 'dot');
  await store.response('/api', 'application/json', '{"private":1}', {
    method: 'POST',
    requestHeaders: [['Content-Type', 'application/json']],
    requestBody: new TextEncoder().encode('{"query":"a b é"}'),
  });
  await store.page('/', '<p>Changed', { title: 'Home', version: 2 });
  return { store, route: await store.page('/route', html) };
}

describe('WARC', () => {
  it.each([
    ['cannot be started', () => Promise.reject(new Error('No document.'))],
    ['do not load', async (ports) => ports.map((port) => port.postMessage(NO_WORKER)) && vi.fn()],
  ])('is whole when the workers for a large run %s', async (_, start) => {
    vi.stubGlobal('navigator', { hardwareConcurrency: 2 });
    onTestFinished(() => vi.unstubAllGlobals());
    const store = await storedRun();
    await store.page('/', `<p>${'Long. '.repeat(800_000)}The end`);
    const startWorkers = vi.fn(start);
    const { file, problems } = await store.write(writeWarc, { startWorkers });
    expect([startWorkers.mock.calls.length, problems]).toEqual([1, []]);
    expect(String(gunzipSync(file)).includes('The end')).toBe(true);
  });

  it.each([0, 1, 65_535, 65_536, 200_000])('wraps %d bytes as gzip', async (size) => {
    const bytes = randomBytes(size);
    expect(gunzipSync(await gzipStored(bytes)).equals(bytes)).toBe(true);
  });

  it('wraps a compressed body as it stands, whatever blocks it is made of', async () => {
    const piece = fc.tuple(fc.uint8Array({ maxLength: 300, size: 'max' }), fc.nat(60));
    const options = fc.record({
      level: fc.constantFrom(0, 1, 6, 9),
      memLevel: fc.constantFrom(1, 8),
      strategy: fc.constantFrom(0, constants.Z_FIXED, constants.Z_HUFFMAN_ONLY),
    });
    const start = fc.constantFrom(0, 700, 65_535, 70_000);
    const property = fc.asyncProperty(fc.array(piece), options, start, async (pieces, how, at) => {
      const body = Buffer.concat(pieces.flatMap(([bytes, times]) => Array(times).fill(bytes)));
      const whole = Buffer.concat([Buffer.alloc(at, 'head'), body, Buffer.from('\r\n\r\n')]);
      const member = await gzipAround(whole, at, gzipSync(body, how));
      expect(gunzipSync(member).equals(whole)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("copies a sprite's drawing into the snapshot that uses it", async () => {
    const store = await storedRun();
    await store.page('/', '<svg><use href="/icons.svg#dot"/></svg>');
    await store.response('/icons.svg', 'image/svg+xml', '<svg><circle id="dot" r="77"/></svg>');
    const records = await recordsOf((await store.write(writeWarc)).file);
    expect(records.find(({ url }) => url?.startsWith('urn:dragline')).text).toContain('r="77"');
  });

  it('holds a page that was not rendered once, as its response', async () => {
    const store = await storedRun();
    for (const path of ['/answered', '/unanswered']) {
      const body = Buffer.from('<p>Text');
      const { snapshot } = readServedPage({ body, headers: [] }, `http://site.test${path}`);
      await store.page(path, snapshot);
      if (path === '/answered') await store.response(path, 'text/html', body);
    }
    const records = await recordsOf((await store.write(writeWarc)).file);
    expect(records.slice(1).map(({ type, url }) => `${type} ${url}`)).toEqual([
      'response http://site.test/answered',
      'request http://site.test/answered',
      'resource urn:dragline:snapshot:2:http://site.test/unanswered',
      'resource http://site.test/unanswered',
    ]);
  });

  it('describes the body that it holds, whatever the headers were', async () => {
    const store = await storedRun({ name: 'Two\r\nlines: x' });
    await store.page('/', '<p>');
    await store.response('/odd?a=1', 'text/plain', 'Body', {
      statusText: 'OK\r\nX-Smuggled: 1',
      redacted: true,
      requestHeaders: [[':authority', 'site.test']],
      headers: [
        ['Content-Encoding', 'br'],
        ['Transfer-Encoding', 'chunked'],
        ['content-length', '99'],
        ['Link', '<a>\n<b>'],
        ['Bad name', 'x'],
        ['WARC-Type', 'a\nb'],
        ['X-Break', 'a\r\rb'],
      ],
    });
    await store.response('/cut', 'text/plain', 'Bo', { gap: 'truncated' });
    const { file, problems } = await store.write(writeWarc);
    const [info, response, request, cut] = await recordsOf(file);

    expect(problems).toEqual([]);
    expect(info.text).toContain('isPartOf: Two lines: x\r\n');
    expect(response.text).toBe(
      'HTTP/1.1 200 OK X-Smuggled: 1\r\nLink: <a>\r\nLink: <b>\r\nX-Break: a b\r\nContent-Length: 4\r\n\r\nBody',
    );
    expect(response.header('WARC-Payload-Digest')).toBe(digest('Body'));
    expect(response.header('Dragline-Redacted')).toBe('true');
    expect(request.text).toBe('GET /odd?a=1 HTTP/1.1\r\nHost: site.test\r\n\r\n');
    expect(request.header('WARC-Concurrent-To')).toBe(response.header('WARC-Record-ID'));
    expect(cut.header('WARC-Truncated')).toBe('disconnect');
  });

  it('writes a repeated body as a revisit of a record that it holds', async () => {
    const store = await storedRun();
    await store.page('/', '<p>');
    for (let i = 0; i < 150; i++)
      await store.response(`/lib.js?${i}`, 'text/javascript', 'x'.repeat(9000));
    const records = await recordsOf((await store.write(writeWarc)).file);
    const original = records[1];
    const revisit = records.findLast(({ type }) => type === 'revisit');
    expect(revisit.header('WARC-Refers-To-Target-URI')).toBe(original.url);
    expect(revisit.header('WARC-Refers-To-Date')).toBe(original.header('WARC-Date'));
    expect(revisit.header('WARC-Payload-Digest')).toBe(original.header('WARC-Payload-Digest'));
  });

  it('lists an unreadable body and goes on', async () => {
    const { store } = await application();
    await store.db.storedBodies.where({ hash: digest('dot').slice(7) }).delete();
    const { file, problems } = await store.write(writeWarc);
    expect(problems).toEqual([expect.stringContaining('dot.png could not be read')]);
    expect((await recordsOf(file)).map(({ url }) => url)).toContain('http://site.test/api');
  });

  it('holds what chosen pages need, and not what other pages showed', async () => {
    const { store, route } = await application();
    const records = await recordsOf((await store.write(writeWarc, { captures: [route] })).file);
    expect(records.filter(({ type }) => type === 'response').map(({ url }) => url)).toEqual([
      'http://site.test/site.css',
      'http://site.test/dot.png',
    ]);
  });
});

describe('WACZ', () => {
  it.each([0, 599, 600, 2000])('sorts %d index lines that wait in runs', async (count) => {
    const lines = fc.sample(fc.string(), { seed: 1, numRuns: count });
    const sorter = new SortedLines(300);
    for (const line of lines) await sorter.add(line);
    const sorted = [];
    for await (const line of sorter.take()) sorted.push(line);
    expect(sorted).toEqual(lines.sort());
  });

  it("has the index that warcio's indexer makes of its WARCs, and true hashes", async () => {
    const { store } = await application();
    for (let i = 0; i < 3; i++) await store.response(`/${i}.mp4`, 'video/mp4', randomBytes(4.5e6));
    const { file } = await store.write(writeWacz);
    const files = await readZip(file);
    for await (const { entry } of zipEntries(file)) expect(entry.compressionMethod).toBe(0);

    const description = JSON.parse(files.get('datapackage.json'));
    expect(description).toMatchObject({ profile: 'data-package', wacz_version: '1.1.1' });
    expect(description.resources.map(({ path, hash, bytes }) => [path, hash, bytes])).toEqual(
      [...files].slice(0, -2).map(([path, bytes]) => [path, digest(bytes), bytes.length]),
    );
    expect(JSON.parse(files.get('datapackage-digest.json')).hash).toBe(
      digest(files.get('datapackage.json')),
    );

    const warcs = [...files].filter(([path]) => path.startsWith('archive/'));
    expect(warcs).toHaveLength(2);
    const expected = [];
    const sources = warcs.map(([path, bytes]) => ({ filename: path.slice(8), reader: [bytes] }));
    const summary = (key, time, it) =>
      [key, time, it.url, it.filename, it.offset, it.length, it.requestBody].join(' ');
    for await (const it of new CDXIndexer().iterIndex(sources))
      expected.push(summary(it.urlkey, it.timestamp, it));
    const lines = String(gunzipSync(files.get('indexes/index.cdx.gz')))
      .trim()
      .split('\n');
    expect(
      lines.map((line) =>
        summary(...line.split(' ', 2), JSON.parse(line.slice(line.indexOf(' {')))),
      ),
    ).toEqual(expected.sort());
  });

  it('lists every version with its text, at a URL that the archive holds', async () => {
    const files = await readZip((await (await application()).store.write(writeWacz)).file);
    const [header, ...pages] = jsonLines(files.get('pages/pages.jsonl'));
    expect(header).toMatchObject({ format: 'json-pages-1.0', hasText: true });
    expect(pages).toMatchObject([
      {
        url: 'http://site.test/',
        title: 'Home',
        text: expect.stringContaining('Quarterly figures'),
      },
      { url: 'urn:dragline:snapshot:2:http://site.test/', title: 'Home (version 2)' },
      { url: 'http://site.test/route' },
    ]);
    const records = await recordsOf(files.get('archive/data-00001.warc.gz'));
    const held = records.map(({ url, header }) => `${url} ${header('WARC-Date')}`);
    for (const { url, ts } of pages) expect(held).toContain(`${url} ${ts}`);
    expect(records.find(({ url }) => url === 'urn:fullPage:http://site.test/').text).toBe('png');
  });
});
