import { expect, test } from 'vitest';
import { readServedPage } from '../../../lib/crawl/fetch/served-page';
import { urlKey } from '../../../lib/crawl/identity';
import { Traps } from '../../../lib/crawl/traps';

const ENDLESS = 6000;
const links = (urls: string[]) => urls.map((url) => `<a href="${url}">more</a>`).join('');
const range = (length: number) => Array.from({ length }, (_, index) => index);
const day = (offset: number) => new Date(Date.UTC(2020, 0, 1 + offset)).toISOString().slice(0, 10);
const offsetOf = (date: string) => (Date.parse(date) - Date.UTC(2020, 0, 1)) / 86_400_000;

/** Walks a site breadth first, with no depth limit. */
function walk(pageAt: (url: URL) => string, allow: string[] = []) {
  const traps = new Traps(allow);
  const queue = new Map([['http://site.test/', 'http://site.test/']]);
  const result = { captured: 0, cut: 0 };
  for (const url of queue.values()) {
    if (result.captured >= ENDLESS) break;
    if (traps.check(url)) {
      result.cut += 1;
      continue;
    }
    const body = new TextEncoder().encode(pageAt(new URL(url)));
    const reading = readServedPage({ body, headers: [] } as never, url);
    traps.observe(url, reading);
    result.captured += 1;
    for (const link of reading.links) {
      if (!queue.has(urlKey(link.url))) queue.set(urlKey(link.url), link.url);
    }
  }
  return result;
}

function calendar({ pathname, searchParams }: URL) {
  if (pathname === '/') return links(['/events?year=2020&month=1']);
  if (pathname !== '/events') return `No events on ${pathname}`;
  const [year, month] = ['year', 'month'].map((name) => Number(searchParams.get(name)));
  const dates = [-12, -1, 1, 12].map((step) => new Date(Date.UTC(year, month - 1 + step)));
  return `${new Date(year, month - 1).toLocaleString('de', { month: 'long' })} ${year}, request ${crypto.randomUUID()}
    ${links(dates.map((it) => `?year=${it.getUTCFullYear()}&month=${it.getUTCMonth() + 1}`))}
    ${links(range(28).map((index) => `/day/${year}/${month}/${index + 1}`))}`;
}

test.each<[string, (url: URL) => string, number]>([
  ['one relative link on every path', () => links(['more/']), 10],
  [
    'five relative links on every path',
    (url) => url.pathname + links(['a/', 'b/', 'c/x', 'd/', 'e/']),
    200,
  ],
  ['an empty calendar', calendar, 200],
  [
    'a day that always has a next',
    ({ search }) =>
      `Nothing on ${search}${links([`?d=${day(search ? offsetOf(search.slice(3)) + 1 : 0)}`])}`,
    20,
  ],
  [
    'a pager past its end',
    ({ search }) => `No results${links([`?page=${Number(search.slice(6)) + 1}`])}`,
    40,
  ],
  [
    'a return address within a return address',
    ({ pathname, search }) => links([`/in?back=${encodeURIComponent(pathname + search)}`]),
    10,
  ],
  [
    'filters in every combination',
    ({ searchParams }) =>
      `The same three shoes${links(
        range(40).map(
          (index) =>
            `/?${new URLSearchParams({ ...Object.fromEntries(searchParams), [`f${'abcdefgh'[index % 8]}`]: 'vwxyz'[index % 5] })}`,
        ),
      )}`,
    1000,
  ],
])('%s is cut short', (_, pageAt, most) => {
  const { captured, cut } = walk(pageAt);
  expect(cut).toBeGreaterThan(0);
  expect(captured).toBeLessThan(most);
});

test.each<[string, (url: URL) => string, number]>([
  [
    'similar records on one list',
    ({ search }) =>
      search
        ? `A record${links([`?id=${(Number(search.slice(4)) + 1) % 5000}`])}`
        : links(range(5000).map((id) => `?id=${id}`)),
    5001,
  ],
  [
    'similar records behind a pager',
    ({ pathname, searchParams }) => {
      const page = Number(searchParams.get('page'));
      if (pathname !== '/') return 'A record';
      return links([
        ...range(50).map((row) => `/r/${page * 50 + row}`),
        ...(page < 99 ? [`/?page=${page + 1}`] : []),
      ]);
    },
    5100,
  ],
  [
    'records that only lead to the next',
    ({ search }) => `Record ${search}${links([`?id=${(Number(search.slice(4)) + 1) % 500}`])}`,
    501,
  ],
  [
    'daily reports on one list',
    ({ search }) =>
      search
        ? `Report${links([`?d=${day((offsetOf(search.slice(3)) + 1) % 2000)}`])}`
        : links(range(2000).map((it) => `?d=${day(it)}`)),
    2001,
  ],
  [
    'daily figures that only lead to the next',
    ({ search }) => {
      const offset = search ? offsetOf(search.slice(3)) : -1;
      return `Sold ${7000 + offset * 3}${links([`?d=${day((offset + 1) % 400)}`])}`;
    },
    401,
  ],
])('%s are all taken', (_, pageAt, pages) => {
  expect(walk(pageAt)).toEqual({ captured: pages, cut: 0 });
});

test('an allowed series is never cut', () => {
  const pageAt = ({ search }) => `Same${links([`?page=${(Number(search.slice(6)) + 1) % 100}`])}`;
  expect(walk(pageAt, ['page='])).toEqual({ captured: 101, cut: 0 });
});
