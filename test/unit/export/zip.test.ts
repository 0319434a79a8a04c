import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { describe, expect, it } from 'vitest';
import { urlKey } from '../../../lib/crawl/identity';
import { writeZip } from '../../../lib/export/zip/write-zip';
import { createRun } from '../../../lib/run/new-run';
import { jsonLines, readZip } from '../../fixtures/read-zip';
import { storedRun, TIME } from './stored-run';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function zipOf(store, options) {
  const { file, problems } = await store.write(writeZip, options);
  const files = await readZip(file);
  /** What each href, src or url() of a file leads to: a path in the archive, or the URL itself. */
  const targets = (path) =>
    [...String(files.get(path)).matchAll(/(?:href="|src="|url\("?)([^")]+)/g)].map(([, href]) =>
      /^\w+:/.test(href) ? href : posix.join(posix.dirname(path), decodeURIComponent(href)),
    );
  const text = (path) => String(files.get(path));
  return { files, problems, targets, text, lines: jsonLines(files.get('pages.jsonl')) };
}

describe('a ZIP export', () => {
  it('lists each version and each missed URL in scope, with checksums of every file', async () => {
    const store = await storedRun();
    await store.page('/', '<p>One', { title: 'Home' });
    const screenshot = (await store.body('png', 'image/png')).body;
    await store.page('/', '<p>Two', { version: 2, difference: 50, screenshot, note: 'Look' });
    await store.entry('/gone', { outcome: 'failed', reason: 'http-error', status: 404 });
    await store.entry('/old', {
      outcome: 'skipped',
      reason: 'redirected',
      finalUrl: 'http://site.test/',
    });
    await store.entry('/later', { outcome: 'queued' });
    await store.entry('http://other.test/', { outcome: 'skipped', reason: 'out-of-scope' });
    await store.db.log.add({ runId: 'run', at: TIME, level: 'info', text: 'Began\nhere' });
    const { files, lines, text } = await zipOf(store);

    expect(lines).toMatchObject([
      {
        url: 'http://site.test/',
        outcome: 'captured',
        path: 'Rendered/site.test/index.html',
        title: 'Home',
        version: 1,
      },
      { path: 'Rendered/site.test/index.v2.html', version: 2, difference: 50, note: 'Look' },
      { url: 'http://site.test/gone', outcome: 'failed', reason: 'http-error', status: 404 },
      { url: 'http://site.test/later', outcome: 'queued' },
      { reason: 'redirected', finalUrl: 'http://site.test/' },
    ]);
    expect(lines[1].sha256).toBe(sha256(files.get(lines[1].path)));
    expect(text(lines[1].screenshot)).toBe('png');
    const sums = [...files].slice(0, -1).map(([path, bytes]) => `${sha256(bytes)}  ${path}\n`);
    expect(text('SHA256SUMS')).toBe(sums.join(''));
    expect(text('log.txt')).toBe('2026-05-06T07:08:09.000Z info Began here\n');
    expect(JSON.parse(text('run.json'))).toMatchObject({
      formatVersion: 1,
      draglineVersion: '1.2.3',
      settings: { depth: 25, layout: 'offline' },
    });
  });

  it('names every start URL of a long list, without its account', async () => {
    const store = await storedRun();
    const urls = Array.from({ length: 300 }, (_, page) => `http://site${page % 2}.test/${page}`);
    const given = urls.map((url) => url.replace('//', '//me:hunter2secret@'));
    const { text } = await zipOf(store, { run: await createRun(store.db, { urls: given }, {}) });
    expect(JSON.parse(text('run.json')).urls.sort()).toEqual(urls.sort());
  });

  it('links pages through their identity and their redirects', async () => {
    const store = await storedRun();
    const links = ['/a/b?utm_source=x#part', '/old', '/new', '/app#/x', '/report', '/never'];
    await store.page('/', links.map((href) => `<a href="${href}">.</a>`).join(''));
    await store.page('/a/b', '<a href="/">.</a>');
    await store.page('/moved', '<p>', { url: 'http://site.test/new' });
    await store.page('/app', '<p>');
    await store.page('/app#/x', '<p>');
    await store.file('/report', 'application/pdf', '%PDF', [
      ['Content-Disposition', 'attachment; filename=Q1.pdf'],
    ]);
    await store.entry('/old', {
      outcome: 'skipped',
      reason: 'redirected',
      finalKey: urlKey('http://site.test/a/b'),
    });
    const { targets, files } = await zipOf(store);

    expect(
      targets('Rendered/site.test/index.html').map((it) => it.replace('Rendered/site.test/', '')),
    ).toEqual([
      'a/b.html#part',
      'a/b.html',
      'new.html',
      'app@x.html#/x',
      'Q1.pdf',
      'http://site.test/never',
    ]);
    expect(targets('Rendered/site.test/a/b.html')).toEqual(['Rendered/site.test/index.html']);
    expect([...files.keys()].filter((path) => path.startsWith('Resources'))).toEqual([]);
  });

  it('gives each capture the body that it saw, through redirects, and holds each once', async () => {
    const store = await storedRun();
    const html = '<img src="/chart"><img src="/loop"><img src="/cut.png">';
    const pages = [];
    for (const [name, chart] of [['a', 'one'], ['b'], ['c', 'two'], ['d', 'one']]) {
      pages.push(await store.page(`/${name}`, html));
      if (name === 'a') await store.redirect('/chart', '//cdn.test/chart.png');
      if (chart) await store.response('http://cdn.test/chart.png', 'image/png', chart);
    }
    await store.redirect('/loop', '/loop');
    await store.response('/cut.png', 'image/png', 'half', { gap: 'truncated' });
    const { targets, text, lines, files } = await zipOf(store);

    expect(lines.map(({ path }) => text(targets(path)[0]))).toEqual(['one', 'one', 'two', 'one']);
    expect([...files.keys()].filter((path) => path.startsWith('Resources'))).toHaveLength(2);
  });

  async function styledSite() {
    const store = await storedRun();
    const html = (more) =>
      `<link rel=stylesheet href="/css/site.css"><script src="/app.js"></script>${more}`;
    await store.page('/', html('<img src="/private.png">'));
    await store.response('/', 'text/html', html('served'));
    await store.response('/css/site.css', 'text/css', '@import "more.css";');
    await store.response('/css/more.css', 'text/css', 'p{background:url(../img/dot.png)}');
    await store.response('/img/dot.png', 'image/png', 'dot');
    await store.response('/private.png', 'image/png', 'private');
    await store.response('/app.js', 'text/javascript', 'run()');
    await store.response('/part.html', 'text/html', '<script>run()</script>', { kind: 'data' });
    return { store, second: await store.page('/second', html('')) };
  }

  it('rewrites stylesheets offline, and leaves no markup that would run', async () => {
    const { files, targets } = await zipOf((await styledSite()).store);
    expect(targets('Resources/site.test/css/more.css')).toEqual([
      'Resources/site.test/img/dot.png',
    ]);
    expect([...files.keys()].filter((path) => /^Resources.*html/.test(path))).toEqual([
      'Resources/site.test/part.html.txt',
    ]);
  });

  it('names linked documents that hold scripts as text, and still shows them as images', async () => {
    const store = await storedRun();
    const drawing = '<svg onload="run()"/>';
    await store.page('/', '<img src="/active.svg">');
    await store.file('/active.svg', 'image/svg+xml', drawing);
    await store.file('/plain.svg', 'image/svg+xml', '<svg/>');
    await store.file('/get', 'text/html', '<p>', [
      ['Content-Disposition', 'attachment; filename=a.html'],
    ]);
    const namesIn = ({ lines }) => lines.slice(1).map(({ path }) => posix.basename(path));
    const zip = await zipOf(store);

    expect(namesIn(zip)).toEqual(['active.svg.txt', 'plain.svg', 'a.html.txt']);
    expect(zip.text(zip.lines[1].path)).toBe(drawing);
    expect(zip.targets(zip.lines[0].path)).toEqual(['Resources/site.test/active.svg']);
    expect(namesIn(await zipOf(store, { layout: 'raw' }))).toEqual([
      'active.svg',
      'plain.svg',
      'a.html',
    ]);
  });

  it('says on the contents page what a capture lacks', async () => {
    const store = await storedRun();
    await store.page('/', '<p>', { missing: ['font "<b>"', 'a', 'b', 'c', 'd'] });
    expect((await zipOf(store)).text('index.html')).toContain(
      'Missing: font &quot;&lt;b&gt;&quot;, a, b and 2 more',
    );
  });

  it('keeps everything as captured in the raw layout', async () => {
    const { text } = await zipOf((await styledSite()).store, { layout: 'raw' });
    expect(text('Rendered/site.test/index.html')).toContain('<script src="/app.js">');
    expect(text('Resources/site.test/css/site.css')).toBe('@import "more.css";');
    expect(text('Resources/site.test/index.html')).toContain('served');
  });

  it.each(['offline', 'raw'])('holds what chosen pages need and no more (%s)', async (layout) => {
    const { store, second } = await styledSite();
    const { files, lines } = await zipOf(store, { layout, captures: [second] });
    expect(lines.map(({ url }) => url)).toEqual(['http://site.test/second']);
    expect(files.has('Resources/site.test/img/dot.png')).toBe(true);
    expect([...files.keys()].join()).not.toMatch(/private|part|site.test\/index/);
  });

  it('writes a frame that many pages share once, and links from it', async () => {
    const store = await storedRun();
    const reference = (kind, url, index) => ({ kind, url, raw: url, index });
    const documents = [
      {
        url: '',
        markup: ['<iframe src="', '"></iframe>'],
        references: [reference('frame', 'http://site.test/menu', 1)],
      },
      {
        url: '',
        markup: ['<a href="', '">Go</a>'],
        references: [reference('link', 'http://site.test/b/c')],
      },
    ];
    await store.page('/a', { documents, assets: [] });
    await store.page('/b/c', { documents, assets: [] });
    const { targets, lines } = await zipOf(store);

    const [frame] = targets(lines[0].path);
    expect(targets(lines[1].path)).toEqual([frame]);
    expect(lines[0].frames).toEqual([frame]);
    expect(targets(frame)).toEqual([lines[1].path]);
  });

  it('lists what cannot be read and goes on', async () => {
    const store = await storedRun();
    const broken = await store.page('/broken', '<p>Broken'.repeat(500));
    const lost = await store.response('/lost.png', 'image/png', 'lost');
    await store.response('/odd.css', 'text/css', 'p{}', { headers: [[null, 1]] });
    await store.page('/whole', '<p>Whole');
    await store.db.storedBodies.where({ hash: broken.body }).modify({ data: new Uint8Array(40) });
    await store.db.storedBodies.where({ hash: lost.body }).delete();
    const { lines, problems, text } = await zipOf(store);

    expect(lines).toMatchObject([
      { outcome: 'failed', reason: 'capture-error' },
      { outcome: 'captured' },
    ]);
    expect(text(lines[1].path)).toContain('Whole');
    expect(problems.map((it) => it.split(' ')[0]).sort()).toEqual(
      ['broken', 'lost.png', 'odd.css'].map((name) => `http://site.test/${name}`),
    );
    expect(JSON.parse(text('run.json')).unreadable).toEqual(problems);
    expect(text('log.txt')).toContain('lost.png could not be read');
  });
});
