import { expect, test } from 'vitest';
import { formatAgo, formatUrl } from '../../../components/format';
import { formatDuration, formatSize, plural } from '../../../lib/text/amounts';

test('sizes never show a thousand of a unit', () => {
  expect([0, 999, 1000, 9949, 9950, 999_499, 999_500, 5e9].map(formatSize)).toEqual([
    '0 B',
    '999 B',
    '1.0 KB',
    '9.9 KB',
    '10 KB',
    '999 KB',
    '1.0 MB',
    '5.0 GB',
  ]);
});

test('durations never show sixty of a unit', () => {
  expect([400, 59_600, 61_000, 3_599_600].map(formatDuration)).toEqual([
    '0 s',
    '1 min 0 s',
    '1 min 1 s',
    '1 h 0 min',
  ]);
});

test('times are told from now', () => {
  expect([-10, -300, 7200, -172_800].map((seconds) => formatAgo(seconds * 1000, 0))).toEqual([
    'just now',
    '5 minutes ago',
    'in 2 hours',
    '2 days ago',
  ]);
});

test('only a URL of the home origin loses its host', () => {
  const urls = ['https://a.example/gr%C3%BCn', 'https://a.example.net/b', 'https://a.example:81/b'];
  expect(urls.map((url) => formatUrl(url, 'https://a.example/start'))).toEqual([
    '/grün',
    'a.example.net/b',
    'a.example:81/b',
  ]);
});

test('counts and URLs read naturally', () => {
  expect([plural(1, 'page'), plural(1200, 'page')]).toEqual(['1 page', '1,200 pages']);
  expect(['https://a.example/', 'http://a.example/b/'].map((url) => formatUrl(url))).toEqual([
    'a.example',
    'a.example/b/',
  ]);
});
