import { expect, test } from 'vitest';
import { fetchMissing, MOST_FETCHES } from '../../../lib/capture/missing-resources';
import { snapshotFromHtml } from '../../../lib/capture/parse-html';

const ORIGIN = 'https://example.test';

const answer = (path, text = 'body', more = {}) => ({
  url: ORIGIN + path,
  method: 'GET',
  kind: 'image',
  status: 200,
  headers: [],
  body: Buffer.from(text),
  ...more,
});

async function complete(html, { traffic = [], stored = [], site = (path) => [answer(path)] } = {}) {
  const asked = [];
  const result = await fetchMissing(snapshotFromHtml(html, `${ORIGIN}/`), traffic, {
    has: (url) => stored.includes(url),
    async get(url) {
      asked.push(url.slice(ORIGIN.length));
      return site(url.slice(ORIGIN.length));
    },
  });
  return { asked, ...result };
}

test('asks once for what was neither delivered nor stored, and never for a page', async () => {
  const { asked } = await complete(
    '<img src=a><img src=b><img src="c#1"><img src="c#2"><img src=gone><a href=d></a><iframe src=e></iframe><img src="file:///f">',
    { traffic: [answer('/a'), answer('/gone', '', { status: 404 })], stored: [`${ORIGIN}/b`] },
  );
  expect(asked).toEqual(['/c']);
});

test('asks again for parts and for bodies that the browser did not keep', async () => {
  const range = (path, span) =>
    answer(path, 'body', { kind: 'media', status: 206, headers: [['Content-Range', span]] });
  const traffic = [
    range('/part', 'bytes 0-3/9'),
    range('/whole', 'bytes 0-3/4'),
    answer('/cached', '', { body: undefined, gap: 'unavailable' }),
    answer('/huge', '', { body: undefined, gap: 'too-large' }),
    answer('/api', '', { kind: 'data', body: undefined, gap: 'unavailable' }),
  ];
  expect((await complete('', { traffic })).asked).toEqual(['/part', '/cached']);
});

test('follows imports through redirects and loops, and takes one format of a font', async () => {
  const site = (path) =>
    ({
      '/a.css': [answer(path, '', { status: 302 }), answer('/new/a.css', '@import "b.css";')],
      '/new/b.css': [
        answer(path, '@import "/a.css";@font-face{src:url(f.eot),url(f.woff2),url(f.ttf)}'),
      ],
    })[path] ?? [answer(path)];
  const { asked, missing } = await complete('<link rel=stylesheet href=a.css>', { site });
  expect(asked).toEqual(['/a.css', '/new/b.css', '/new/f.woff2']);
  expect(missing).toEqual([]);
});

test('lists what gave no whole answer', async () => {
  const site = (path) => {
    if (path === '/down') throw new Error('refused');
    return [answer(path, 'b', path === '/cut' ? { gap: 'truncated' } : { status: 404 })];
  };
  const { missing } = await complete('<img src=down><img src=cut><img src=gone>', { site });
  expect(missing.sort()).toEqual([`${ORIGIN}/cut`, `${ORIGIN}/down`]);
});

test('takes the unused files of a delivered sheet, and does not miss them', async () => {
  const css = 'a:hover{background:url(over.png)}@font-face{src:url(unused.woff2)}';
  const { asked, missing } = await complete('<link rel=stylesheet href=a.css>', {
    traffic: [answer('/a.css', css, { kind: 'stylesheet' })],
    site: () => [],
  });
  expect(asked).toEqual(['/over.png', '/unused.woff2']);
  expect(missing).toEqual([]);
});

test('lists a frame that loaded and was not read', async () => {
  const traffic = [answer('/frame', '', { kind: 'document', mimeType: 'text/html' })];
  const { missing } = await complete('<iframe src=frame#top></iframe>', { traffic });
  expect(missing).toEqual([`${ORIGIN}/frame`]);
});

test('stops following imports that never end', async () => {
  const site = (path) => [answer(path, `@import "${Number(path.slice(1)) + 1}";`)];
  const { asked, missing } = await complete('<link rel=stylesheet href=0>', { site });
  expect(asked).toHaveLength(MOST_FETCHES);
  expect(missing).toEqual([`${ORIGIN}/${MOST_FETCHES}`]);
});

test('lists a script or data that broke off as missing, and does not ask again', async () => {
  const cut = (path, more) => answer(path, '', { body: undefined, gap: 'truncated', ...more });
  const traffic = [
    cut('/app.js', { kind: 'script' }),
    cut('/api', { kind: 'data' }),
    cut('/events', { kind: 'data', mimeType: 'text/event-stream' }),
    cut('/retried', { kind: 'data' }),
    answer('/retried', 'body', { kind: 'data' }),
  ];
  const { asked, missing } = await complete('', { traffic });
  expect([asked, missing]).toEqual([[], [`${ORIGIN}/app.js`, `${ORIGIN}/api`]]);
});
