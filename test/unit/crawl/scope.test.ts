import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScope, groupSites, isTwin } from '../../../lib/crawl/scope';
import { parseSettings } from '../../../lib/settings/parse';

const SEEDED = { seed: 42, numRuns: 300 };
const word = fc.stringMatching(/^[a-v]{1,8}$/);
const reasonFor = (start: string, url: string, settings = {}) =>
  createScope({ startUrls: [start], aliases: [] }, parseSettings(settings)).check(url)?.reason;

test('a domain holds its sub-domains when asked, and never a name that merely ends or starts like it', () => {
  fc.assert(
    fc.property(word, word, fc.boolean(), (domain, other, subdomains) => {
      const start = `http://www.${domain}.test/`;
      const reasonAt = (host) => reasonFor(start, `http://${host}/`, { subdomains });
      expect(reasonAt(`${other}.${domain}.test`)).toBe(subdomains ? undefined : 'out-of-scope');
      expect(reasonAt(`${other}${domain}.test`)).toBe('out-of-scope');
      expect(reasonAt(`www.${domain}.test.${other}.example`)).toBe('out-of-scope');
      expect(reasonAt(`www.${domain}.test@${other}.example`)).toBe('out-of-scope');
    }),
    SEEDED,
  );
});

test('a folder holds what is under it, and not what merely starts like it', () => {
  const ending = fc.constantFrom('', '/', '/index.html', '/Default.aspx?a=b/c', '/#/x');
  fc.assert(
    fc.property(word, word, ending, (folder, more, end) => {
      const reasonAt = (path) =>
        reasonFor(`http://a.test/${folder}${end}`, `http://a.test${path}`, {
          stayInDirectory: true,
        });
      expect(reasonAt(`/${folder}`)).toBeUndefined();
      expect(reasonAt(`/${folder}/${more}/x`)).toBeUndefined();
      expect(reasonAt(`/${folder}${more}/`)).toBe('outside-directory');
      expect(reasonAt(`/${folder}/%2e%2e/${folder}${more}`)).toBe('outside-directory');
    }),
    SEEDED,
  );
});

test('every URL of a list is in the scope of its one site', () => {
  const urls = fc.uniqueArray(
    fc.webUrl().map((url) => new URL(url).href),
    { maxLength: 6 },
  );
  fc.assert(
    fc.property(urls, fc.boolean(), fc.boolean(), (list, subdomains, stayInDirectory) => {
      const settings = parseSettings({ subdomains, stayInDirectory });
      const sites = groupSites(list, settings);
      expect(sites.flatMap(({ startUrls }) => startUrls).sort()).toEqual(list.toSorted());
      for (const site of sites) {
        for (const url of site.startUrls)
          expect(createScope(site, settings).check(url)).toBeUndefined();
      }
    }),
    SEEDED,
  );
});

test.each([
  ['http://intranet/', 'https://intranet/a', {}, true],
  ['http://intranet/', 'http://intranet:81/', {}, false],
  ['http://10.0.0.1/', 'http://11.0.0.1/', { subdomains: true }, false],
  ['http://a.shop.co.uk/', 'http://other.co.uk/', { subdomains: true }, false],
  ['http://me.github.io/', 'http://you.github.io/', { subdomains: true }, false],
  ['http://a.test/', 'http://www.b.test:81/', { includeDomain: ['B.test'] }, true],
  ['http://a.test/', 'http://b.test:81/', { includeDomain: ['https://b.test:82/x'] }, false],
  ['http://a.test/', 'http://x.b.test/', { includeDomain: ['b.test'] }, false],
  ['http://a.test/', 'http://x.b.test/', { includeDomain: ['*.b.test'] }, true],
])('from %s, %s with %j is in scope: %s', (start, url, settings, isIn) => {
  expect(reasonFor(start, url, settings) === undefined).toBe(isIn);
});

test('a twin is the same name by https or with www', () => {
  expect(isTwin('http://a.test:8080/', 'https://www.a.test:8443/x')).toBe(true);
  expect(isTwin('http://www.a.test/', 'http://a.test/')).toBe(true);
  expect(isTwin('http://a.test/', 'http://app.a.test/')).toBe(false);
  expect(isTwin('http://a.test:1/', 'http://a.test:2/')).toBe(false);
});
