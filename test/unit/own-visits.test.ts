import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownVisits } from '../../lib/history/own-visits';

const crawl = (at) => ({ at, byCrawl: true });
const user = (at) => ({ at, byCrawl: false });

test('an earlier visit stays, also when the crawl left none', () => {
  expect(ownVisits([1000, 9003], [crawl(9000)])).toEqual([9003]);
  expect(ownVisits([1000], [crawl(9000)])).toEqual([]);
});

test('a visit that may be either the user’s or the crawl’s stays', () => {
  expect(ownVisits([9001], [crawl(9000), user(9040)])).toEqual([]);
});

test('among interleaved visits, exactly the crawl’s are chosen', () => {
  const steps = fc.array(
    fc.record({
      byCrawl: fc.boolean(),
      gap: fc.integer({ min: 50, max: 3000 }),
      lag: fc.integer({ min: -20, max: 20 }),
    }),
  );
  fc.assert(
    fc.property(steps, (steps) => {
      let at = 0;
      const navigations = steps.map((step) => {
        at += step.gap;
        return { ...step, at, visit: at + step.lag };
      });
      const own = ownVisits(
        navigations.map(({ visit }) => visit),
        navigations,
      );
      expect(own.sort((a, b) => a - b)).toEqual(
        navigations.filter(({ byCrawl }) => byCrawl).map(({ visit }) => visit),
      );
    }),
    { seed: 11 },
  );
});
