import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { snapshotFromHtml } from '../../../lib/capture/parse-html';
import { renderDocument, renderRaw } from '../../../lib/export/offline/document';

const PAGE = 'https://example.test/docs/page.html';
const locate = ({ kind, url, index }) => {
  if (index !== undefined) return `${kind}-${index}.html`;
  return url.startsWith('https://example.test/') ? `saved${new URL(url).pathname}` : undefined;
};

async function offline(html, index = 0) {
  const snapshot = snapshotFromHtml(html, PAGE);
  const text = await renderDocument(snapshot, index, 'offline', locate, async () => undefined);
  return text.replace(/<meta charset.*?content="off">/, '');
}

test.for([
  ['<A HREF=next.html#a>', '<a href="saved/docs/next.html#a">'],
  [
    '<a href="#a"></a ><a href="#/route">',
    '<a href="#a"></a ><a href="saved/docs/page.html#/route">',
  ],
  ['<a href="//other.test/?a&amp;b" ping=/p>', '<a href="https://other.test/?a&amp;b">'],
  ['<a href="javascript:go()" onclick="go()">', '<a href="#">'],
  ['<img src=a.png><base href="/b/">', '<img src="saved/b/a.png"><base>'],
  ['<img src="//other.test/a.png">', '<img src="data:,">'],
  ['<img srcset="a,1.png 2x">', '<img srcset="saved/docs/a,1.png 2x">'],
  ['<p style="background:url(&quot;/a&quot;)">', '<p style="background:url(&quot;saved/a&quot;)">'],
  ['<style>a{background:url(/a)}</style>', '<style>a{background:url(saved/a)}</style>'],
  ['<style>a{background:url(/a)}', '<style>a{background:url(saved/a)}'],
  ['<script>"<img src=a>"</script >b', '<template></template>b'],
  ['<script>never closed', '<template></template>'],
  [
    '<svg><script href="a"/><image href="/a"/></svg>',
    '<svg><template></template><image href="saved/a"/></svg>',
  ],
  ['<noscript><img src=/a></noscript>', '<img src="saved/a">'],
  ['<meta http-equiv=refresh content=0>', '<meta content="0">'],
  ['<link rel=preconnect href=//other.test>', '<link rel="preconnect">'],
  [
    '<link rel=stylesheet href=/a integrity=b crossorigin>',
    '<link rel="stylesheet" href="saved/a">',
  ],
  ['<iframe src="/inner.html"></iframe>', '<iframe src="saved/inner.html"></iframe>'],
  [
    '<!-- <img src=a> --><textarea><img src=a></textarea>',
    '<!-- <img src=a> --><textarea><img src=a></textarea>',
  ],
])('offline, %s is %s', async ([html, expected]) => {
  expect(await offline(html)).toBe(expected);
});

test('a srcdoc frame is a document of its own', async () => {
  const html = '<iframe srcdoc="<img src=a.png>"></iframe>';
  expect(await offline(html)).toBe('<iframe src="frame-1.html"></iframe>');
  expect(await offline(html, 1)).toBe('<img src="saved/docs/a.png">');
});

test('the policy follows the doctype, wherever that stands', async () => {
  const start = '<?xml version="1.0"?>\n<!-- a > b --><!DOCTYPE html>';
  const html = await renderDocument(
    snapshotFromHtml(`${start}<p>`, PAGE),
    0,
    'offline',
    locate,
    fetch,
  );
  expect(
    html.startsWith(`${start}<meta charset="utf-8"><meta http-equiv="Content-Security-Policy"`),
  ).toBe(true);
});

test('a served password is left out', () => {
  const snapshot = snapshotFromHtml('<input type=PASSWORD value=hunter2>', PAGE);
  expect(renderRaw(snapshot, 0)).toBe('<input type="PASSWORD">');
});

test('a raw file that declares another encoding is marked as UTF-8', () => {
  const html = '<meta charset="gbk">中';
  expect(renderRaw(snapshotFromHtml(html, PAGE), 0)).toBe(`\uFEFF${html}`);
});

const soup = fc.string({
  unit: fc.constantFrom(
    ...['<a href="x.html">', '</a>', '</a >', '<img src="a.png">', '<p style="b:url(c)">', '</p>'],
    ...['<script>', '</script>', '<style>', '</style>', '<noscript>', '</noscript>', 'url(d)'],
    ...[
      '<svg>',
      '</svg>',
      '<!--',
      '-->',
      '<div>',
      '</div>',
      '< ',
      '&amp;',
      '</>',
      '<title>',
      '</title>',
    ],
  ),
  maxLength: 25,
});

test('the raw layout gives any markup back as it was', () => {
  fc.assert(
    fc.property(soup, (html) => renderRaw(snapshotFromHtml(html, PAGE), 0) === html),
    { seed: 47, numRuns: 5000 },
  );
});

test('the offline layout of any markup has no script and no address of the server', async () => {
  await fc.assert(
    fc.asyncProperty(soup, async (html) => {
      const onopentag = (name, { src, href }) => {
        expect(name).not.toBe('script');
        expect(src ?? href ?? 'saved/').toMatch(/^saved\//);
      };
      new Parser({ onopentag }).end(await offline(html));
    }),
    { seed: 47, numRuns: 5000 },
  );
});
