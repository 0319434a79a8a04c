import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalizeUrl, parseStartUrl, urlKey } from '../../../lib/crawl/identity';
import { InputError } from '../../../lib/protocol/input-error';

const SEEDED = { seed: 41, numRuns: 500 };
const name = fc.stringMatching(/^x[a-f]{1,3}$/);
const value = fc.stringMatching(/^(?:[a-z0-9]|%25|%2F|%252F|%26|%E9){0,6}$/);
const parameters = fc.uniqueArray(fc.tuple(name, value), {
  selector: ([key]) => key,
  maxLength: 5,
});
const path = fc.array(fc.stringMatching(/^[a-zA-Z0-9_-]{1,6}$/), { maxLength: 4 });
const urlOf = (folders: string[], pairs: string[][]) =>
  `http://site.test/${folders.join('/')}${pairs.length ? '?' : ''}${pairs.map((it) => it.join('=')).join('&')}`;

test('a URL reaches the server as written, without its anchor', () => {
  fc.assert(
    fc.property(path, fc.array(fc.tuple(name, value)), (folders, pairs) => {
      const url = urlOf(folders, pairs);
      expect(normalizeUrl(`${url}#section-2`)).toBe(url);
      expect(normalizeUrl(`${url}#/users/5#top`)).toBe(`${url}#/users/5`);
    }),
    SEEDED,
  );
});

test('normalising twice changes nothing, and any text gives an http URL or none', () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.webUrl({ withFragments: true, withQueryParameters: true })),
      (text) => {
        const url = normalizeUrl(text, 'http://site.test/a/');
        if (!url) return;
        expect(url).toMatch(/^https?:\/\//);
        expect(normalizeUrl(url)).toBe(url);
        expect(urlKey(url)).toBe(urlKey(`${url}#anchor`));
      },
    ),
    SEEDED,
  );
});

test('order, tracking and sign-in parameters make no other page, and leave no secret in the key', () => {
  const incidental = fc.constantFrom(
    'utm_source',
    'gclid',
    'PHPSESSID',
    'sid',
    'access_token',
    '_csrf',
  );
  fc.assert(
    fc.property(path, parameters, incidental, fc.uuid(), (folders, pairs, extra, secret) => {
      const key = urlKey(urlOf(folders, [[extra, secret], ...pairs.toReversed()]));
      expect(key).toBe(urlKey(urlOf(folders, pairs)));
    }),
    SEEDED,
  );
});

test('URLs that differ in a path or a value are different pages', () => {
  fc.assert(
    fc.property(path, parameters, path, parameters, (a, aPairs, b, bPairs) => {
      const isSame = urlOf(a, aPairs.toSorted()) === urlOf(b, bPairs.toSorted());
      expect(urlKey(urlOf(a, aPairs)) === urlKey(urlOf(b, bPairs))).toBe(isSame);
    }),
    SEEDED,
  );
});

test('documents that only a token tells apart stay apart, and the key does not hold it', () => {
  const tokens = fc.sample(fc.uuid({ version: 4 }), { seed: 41, numRuns: 5000 });
  const urls = [...new Set(tokens)].flatMap((it) => [`/get?token=${it}`, `/get?type=a&key=${it}`]);
  expect(new Set(urls.map((url) => urlKey(`http://site.test${url}`))).size).toBe(urls.length);
  expect(urlKey('http://site.test/get?token=9f8e7d6c5b4a39281706')).not.toContain('9f8e7d');
});

test.each([
  ['/a;jsessionid=AB12?x=1', '/a?x=1', true],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx', true],
  ['/%7Euser/%c3%a9', '/~user/é', true],
  ['/#/', '/', true],
  ['/file?id=1&sig=0a1b2c3d4e5f6a7b', '/file?id=1', true],
  ['/a?k=1&k=2', '/a?k=2&k=1', false],
  ['/a%2Fb', '/a%252Fb', false],
  ['/#/a', '/#/b', false],
  ['/talks?session=12', '/talks?session=13', false],
  ['/list?pageToken=CiAKGjBpNDd2', '/list?pageToken=CiAKGjBpNDd3', false],
])('%s and %s are one page: %s', (a, b, isSame) => {
  expect(urlKey(`http://site.test${a}`) === urlKey(`http://me:pw@SITE.test:80${b}`)).toBe(isSame);
});

test('a POST is told by its fields, anti-forgery tokens aside', () => {
  const keyOf = (body) =>
    urlKey('http://site.test/', { contentType: 'application/x-www-form-urlencoded', body });
  expect(keyOf('a=1&csrf=x')).toBe(keyOf('a=1&csrf=y'));
  expect(new Set([keyOf('a=1'), keyOf('a=2'), urlKey('http://site.test/')]).size).toBe(3);
});

test.each([
  [' example.com/a#/b ', 'https://example.com/a#/b'],
  ['intranet', 'http://intranet/'],
  ['localhost:8080/x', 'http://localhost:8080/x'],
  ['ada:1234@staging.example/a', 'https://ada:1234@staging.example/a'],
  ['ada:secret@intranet:8080', 'http://ada:secret@intranet:8080/'],
  ['10.0.0.1', 'http://10.0.0.1/'],
  ['[::1]:8443', 'https://[::1]:8443/'],
  ['bücher.example', 'https://xn--bcher-kva.example/'],
])('the start URL %s is %s', (given, url) => expect(parseStartUrl(given)).toBe(url));

test.each(['', 'two words', 'ftp://a.test/', 'javascript:alert(1)', '/home/me', 'http://', '...'])(
  '%j is refused as a start URL',
  (given) => expect(() => parseStartUrl(given)).toThrow(InputError),
);

test.each([
  ['mailto:ada@a.test', 'mailto:…@a.test'],
  ['ftp://ada:secret@a.test', 'ftp://…@a.test'],
  ['ada:sec/ret@a.test', '…@a.test'],
])('%j is refused without showing its account', (given, shown) => {
  expect(() => parseStartUrl(given)).toThrow(`"${shown}" is not a web address`);
});
