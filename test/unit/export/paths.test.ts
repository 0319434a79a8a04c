import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hrefBetween, Paths } from '../../../lib/export/files/paths';
import { attachmentName, pathOfUrl } from '../../../lib/export/files/url-paths';

const place = (url, mimeType = 'text/html', paths = new Paths(), more = {}) =>
  paths.claim(pathOfUrl('Rendered', url, { mimeType, ...more }));

describe('paths in an export', () => {
  it.each([
    ['http://a.test/', 'text/html', 'a.test/index.html'],
    ['http://a.test:8080/docs/intro.html', 'text/html', 'a.test_8080/docs/intro.html'],
    ['http://a.test/doku.php?id=wiki:start', 'text/html', 'a.test/doku.php@id=wiki_start.html'],
    ['http://a.test/app#/users/7', 'text/html', 'a.test/app@users_7.html'],
    ['http://a.test/%E6%97%A5%E6%9C%AC/caf%C3%A9', 'text/html', 'a.test/日本/café.html'],
    ['http://a.test/bad%E9', 'text/html', 'a.test/bad%E9.html'],
    ['http://a.test/aux/con.txt', 'text/plain', 'a.test/au_/co_.txt'],
    ['http://a.test/..%2F..%2Fetc/.git/x', 'text/html', 'a.test/_._.._etc/_git/x.html'],
    ['http://a.test/photo.jpeg?v=2', 'image/jpeg', 'a.test/photo@v=2.jpeg'],
    ['http://a.test/logo.php', 'image/svg+xml', 'a.test/logo.php.svg'],
    ['http://a.test/app.js', 'application/x-javascript', 'a.test/app.js'],
    ['http://a.test/favicon.ico', 'image/x-icon', 'a.test/favicon.ico'],
    ['http://a.test/tool.py', 'text/plain', 'a.test/tool.py'],
    ['http://a.test/upload.html', 'text/plain', 'a.test/upload.html.txt'],
    ['http://a.test/upload.svg', 'application/octet-stream', 'a.test/upload.svg.bin'],
  ])('puts %s (%s) at %s', (url, mimeType, path) => {
    expect(place(url, mimeType)).toBe(`Rendered/${path}`);
  });

  it('keeps apart what differs by case, and a page from a folder of its name', () => {
    const paths = new Paths();
    const urls = ['/A.html', '/a.html', '/a.html/b', '/Dir/x', '/dir/X', '/a_2.html'];
    expect(urls.map((url) => place(`http://h${url}`, 'text/html', paths).slice(11))).toEqual([
      'A.html',
      'a_2.html',
      'a.html_3/b.html',
      'Dir/x.html',
      'Dir/X_2.html',
      'a_2_2.html',
    ]);
  });

  it('names a download as its server does', () => {
    expect(attachmentName('attachment; filename="Q1 report.pdf"')).toBe('Q1 report.pdf');
    expect(attachmentName(`inline; filename=e.pdf; filename*=UTF-8''%C3%A9.pdf`)).toBe('é.pdf');
    expect(
      place('http://h/get?id=1', 'application/pdf', new Paths(), { fileName: '../x.pdf' }),
    ).toBe('Rendered/h/_._x.pdf');
  });

  it('gives any URLs short, legal and distinct paths that links can reach', () => {
    const segment = fc.oneof(
      fc.constantFrom(
        'a',
        'A',
        'a.html',
        'ß',
        'SS',
        'é',
        'e\u0301',
        'nul',
        'COM1.x',
        'a.',
        ' ',
        '#%',
      ),
      fc.constantFrom('語'.repeat(150), '😀'.repeat(150), `${'x'.repeat(59)}.y`, 'con .txt'),
      fc.string({ unit: 'binary', maxLength: 20 }),
    );
    const url = fc
      .tuple(fc.array(segment, { maxLength: 6 }), fc.option(segment))
      .map(([path, query]) => {
        const search = query ? `?${encodeURIComponent(query)}` : '';
        return `http://h/${path.map(encodeURIComponent).join('/')}${search}`;
      });
    const fold = (path) => path.normalize('NFD').toUpperCase();
    fc.assert(
      fc.property(fc.array(url, { minLength: 2, maxLength: 25 }), (urls) => {
        const paths = new Paths();
        const placed = urls.map((it) => place(it, 'text/html', paths));
        const folded = placed.map(fold);
        expect(new Set(folded).size).toBe(urls.length);
        for (const path of placed) {
          expect(path.length).toBeLessThanOrEqual(200);
          expect(folded.some((other) => other.startsWith(`${fold(path)}/`))).toBe(false);
          for (const name of path.split('/')) {
            expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
            expect(name).not.toMatch(/^$|^\.|[. ]$|[<>:"\\|?*\p{C}]|^(con|nul|com\d) *(\.|$)/iu);
          }
          const from = `file:///out/${hrefBetween('', placed[0])}`;
          const reached = new URL(hrefBetween(placed[0], path), from);
          expect(decodeURIComponent(reached.pathname)).toBe(`/out/${path}`);
        }
      }),
      { seed: 11, numRuns: 200 },
    );
  });
});
