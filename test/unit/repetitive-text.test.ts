import { expect, test } from 'vitest';
import { redactUrl } from '../../lib/capture/redact/url';
import { headerLinks } from '../../lib/crawl/discovery/response-links';
import { parseSitemap } from '../../lib/crawl/discovery/sitemap';
import { readGraphql } from '../../lib/crawl/explore/graphql';
import { readMarkup } from '../../lib/crawl/markup/parsed-page';

// At these sizes linear time is a moment, and quadratic time is longer than the tests' timeout.
const HOME = 'http://site.test/';

test('a URL with very many path parameters is redacted', () => {
  const url = `${HOME}${`;a=${'1'.repeat(100)}`.repeat(100_000)};jsessionid=q7Zk2Lw9XcV4bN8mT1rY6uH3`;
  expect(redactUrl(url).includes('q7Zk2')).toBe(false);
});

test('a Link header with very many open brackets is read', () => {
  const headers = [['Link', `</next>; rel=next, ${'<'.repeat(2_000_000)}`]];
  expect(headerLinks({ url: HOME, headers })).toEqual([{ url: `${HOME}next`, source: 'header' }]);
});

test('a sitemap whose elements are never closed is read', async () => {
  const xml = `<urlset><url><loc>${HOME}</loc></url>${'<url>'.repeat(100_000)}`;
  expect((await parseSitemap(Buffer.from(xml))).pages).toEqual([HOME]);
});

test('a very long GraphQL selection is judged', () => {
  const query = `query Orders { ${'a '.repeat(500_000)} }`;
  expect(readGraphql(HOME, JSON.stringify({ query })).names).toEqual(['Orders']);
});

test('a link around very many tags that are never closed is read', () => {
  const [link] = readMarkup(`<a href="/next">${'a<label>'.repeat(20_000)}`, HOME);
  expect(link.url).toBe(`${HOME}next`);
});

test('a sitemap with a very long element name is read', async () => {
  const xml = `<urlset><url><loc>${HOME}</loc></url><${'a'.repeat(2_000_000)}>`;
  expect((await parseSitemap(Buffer.from(xml))).pages).toEqual([HOME]);
});
