import fc from 'fast-check';
import { expect, test } from 'vitest';
import { likelyCandidate, parseSrcset } from '../../../lib/page/snapshot/srcset';

const SEEDED = { seed: 43, numRuns: 2000 };

test('candidates are read back whatever commas and spaces stand in and between them', () => {
  const candidate = fc.record({
    url: fc.string({ unit: fc.constantFrom(...'a,(/)\u00a0é') }).map((text) => `u${text}g`),
    descriptor: fc.constantFrom('', '2x', '1.5x', '640w', '640w 480h', 'f(a, b)'),
  });
  const space = fc.constantFrom('', ' ', '\n\t', ' , ');
  fc.assert(
    fc.property(fc.array(fc.tuple(candidate, space)), (list) => {
      const text = list.map(([{ url, descriptor }, space]) =>
        descriptor ? `${url} ${descriptor},${space}` : `${url}, ${space}`,
      );
      expect(parseSrcset(text.join(''))).toEqual(list.map(([it]) => it));
    }),
    SEEDED,
  );
});

test('any text gives only URLs that stand in it', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a, (\n)2x'), maxLength: 30 }), (text) =>
      parseSrcset(text).every(({ url }) => text.includes(url) && /^[^\s,](\S*[^\s,])?$/.test(url)),
    ),
    SEEDED,
  );
});

test.for([
  ['b 2x', 'a', 'a'],
  ['b 2x, c 1x', 'a', 'c'],
  ['b 3x, c 2x', undefined, 'c'],
  ['b 4000w, c 400w, d 2000w', 'a', 'd'],
  ['b 800w, c 400w', 'a', 'b'],
])('of "%s" and %s a desktop screen shows %s', ([srcset, src, shown]) => {
  expect(likelyCandidate(srcset, src)?.url).toBe(shown);
});
