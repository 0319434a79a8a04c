import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Frontier } from '../../../lib/crawl/frontier';
import { backOffMs } from '../../../lib/crawl/retry';
import { timeWaited } from '../../../lib/crawl/tabs/effort';
import { Habits } from '../../../lib/crawl/tabs/habits';
import { Readiness } from '../../../lib/crawl/tabs/readiness';
import { RefreshTurns } from '../../../lib/crawl/tabs/refresh-turns';
import { Throttle } from '../../../lib/crawl/throttle';

const SIZE = 14;

function shortestDepths(links: number[][]) {
  const depths = new Map([[0, 0]]);
  for (const [page, depth] of depths) {
    for (const next of links[page]) if (!depths.has(next)) depths.set(next, depth + 1);
  }
  return depths;
}

test('every page is claimed once, at its shortest depth, in whatever order visits end', () => {
  const site = fc.array(fc.array(fc.nat(SIZE - 1), { maxLength: 3 }), {
    minLength: SIZE,
    maxLength: SIZE,
  });
  const property = fc.property(site, fc.infiniteStream(fc.nat()), (links, choices) => {
    const entries = new Map([['0', { key: '0', depth: 0, outcome: 'queued', site: 0 }]]);
    const frontier = new Frontier(
      { get: (key) => entries.get(key), ofSite: () => [...entries.values()] },
      0,
    );
    const claims = [];
    const flying = [];
    for (;;) {
      for (let entry = frontier.claim(); entry; entry = frontier.claim()) {
        flying.push(entry);
        claims.push([Number(entry.key), entry.depth]);
      }
      if (flying.length === 0) break;
      const [done] = flying.splice(choices.next().value % flying.length, 1);
      entries.set(done.key, { ...done, outcome: 'captured' });
      for (const key of links[done.key].map(String)) {
        if (entries.has(key) && entries.get(key).depth <= done.depth + 1) continue;
        entries.set(key, { key, depth: done.depth + 1, outcome: 'queued', site: 0 });
        frontier.offer(entries.get(key));
      }
      frontier.release(done.key);
    }
    expect(claims.sort()).toEqual([...shortestDepths(links)].sort());
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  [{ status: 429, retryAfter: '120' }, 120_000],
  [{ status: 503, retryAfter: 'Thu, 01 Jan 1970 00:00:30 GMT' }, 30_000],
  [{ status: 429, retryAfter: '99999999' }, 3_600_000],
  [{ status: 429 }, 1000],
  [{ status: 503 }, undefined],
  [{ status: 500, retryAfter: '5' }, undefined],
])('the back-off for %o is %s ms', (miss, expected) => {
  expect(backOffMs(miss, 1, 0)).toBe(expected);
});

describe('the throttle', () => {
  const widthAfter = (waitFor: (company: number) => number) => {
    const throttle = new Throttle();
    return Array.from({ length: 60 }, () => {
      const company = throttle.width(8);
      throttle.observe({ company, waitedMs: waitFor(company), timeoutMs: 15_000 });
      return company;
    });
  };

  test('takes the first page alone, then widens', () => {
    expect(widthAfter(() => 20).slice(0, 3)).toEqual([1, 4, 8]);
  });

  test.each([
    ['pages that keep two cores busy', { elapsedMs: 400, idleMs: 60, cores: 2 }, 4],
    ['pages that wait half the time', { elapsedMs: 400, idleMs: 200, cores: 2 }, 6],
    ['pages that mostly wait', { elapsedMs: 2000, idleMs: 1800, cores: 2 }, 8],
    ['busy pages on eight cores', { elapsedMs: 400, idleMs: 0, cores: 8 }, 8],
  ])('opens the tabs that are of use to %s', (_, effort, tabs) => {
    const throttle = new Throttle();
    for (let visits = 0; visits < 5; visits++) {
      throttle.observe({ company: 1, waitedMs: 20, timeoutMs: 15_000 });
      throttle.observeEffort(effort);
    }
    expect(throttle.width(8)).toBe(tabs);
  });

  test('counts the waits of requests that overlap once', () => {
    const request = fc.record({ startedAt: fc.nat(50), waitedMs: fc.nat(20) });
    fc.assert(
      fc.property(fc.array(request), (requests) => {
        const moments = requests.flatMap(({ startedAt, waitedMs }) =>
          Array.from({ length: waitedMs }, (_, ms) => startedAt + ms),
        );
        expect(timeWaited(requests)).toBe(new Set(moments).size);
      }),
      { seed: 1 },
    );
  });

  test('widens for a server that is slow but works in parallel', () => {
    expect(widthAfter(() => 5000).at(-1)).toBe(8);
  });

  test('stays within the timeout of a server that takes one request at a time', () => {
    expect(Math.max(...widthAfter((company) => company * 2500)) * 2500).toBeLessThan(15_000);
  });
});

test('a page may refresh a token only if no other did since it began', () => {
  const refresh = { url: 'http://app.test/auth/refresh', method: 'POST' };
  const turns = new RefreshTurns();
  const [first, second] = [turns.begin(), turns.begin()];
  expect(first.mustHold(refresh)).toBe(false);
  const during = turns.begin();
  first.end();
  expect([second.mustHold(refresh), during.mustHold(refresh)]).toEqual([true, true]);
  expect(second.mustHold({ url: 'http://app.test/api/orders', method: 'POST' })).toBe(false);
  expect(turns.begin().mustHold(refresh)).toBe(false);
});

describe('readiness', () => {
  const STATIC = {
    isLoaded: true,
    scheduled: [],
    progress: 0,
    look: 'ready',
    scrolling: 'needless',
  };

  /** When a page is taken, given what it reports and has in flight at each moment after its load. */
  function readyAt(at: (ms: number) => object, habits = new Habits()) {
    const readiness = new Readiness(habits);
    for (let ms = 0; ms <= 60_000; ms += 25) {
      const { requests = [], ...report } = at(ms);
      const shifted = requests.map((it) => ({ ...it, startedAt: it.startedAt + 1e6 }));
      if (readiness.judge({ ...STATIC, quietMs: ms, ...report }, shifted, ms + 1e6) !== 'ready')
        continue;
      readiness.conclude();
      return ms;
    }
    return Number.POSITIVE_INFINITY;
  }

  const timer = (progress) => (ms) =>
    ms < 2000
      ? { scheduled: [{ signature: 't', delayMs: 2000, dueInMs: 2000 - ms }] }
      : { progress };
  const request = (kind, startedAt) => ({
    url: `http://app.test/${kind}?${startedAt}`,
    kind,
    startedAt,
  });

  test('a static page is taken at once', () => {
    expect(readyAt(() => ({}))).toBeLessThanOrEqual(100);
  });

  test.each([
    [
      'a clock',
      () => ({ scheduled: [{ signature: 'c', delayMs: 100, dueInMs: 50, isRecurring: true }] }),
    ],
    ['polling without a gap', (ms) => ({ requests: [request('data', ms - (ms % 200))] })],
    ['a long poll', () => ({ requests: [request('data', 0)] })],
    ['a growing feed', (ms) => ({ quietMs: 0, progress: ms })],
  ])('%s holds a page for a few seconds at most', (_, at) => {
    expect(readyAt(at)).toBeLessThan(5500);
  });

  test('slow data holds a page that says it is loading', () => {
    const at = (ms) => (ms < 12_000 ? { look: 'busy', requests: [request('data', 0)] } : {});
    expect(readyAt(at)).toBeGreaterThanOrEqual(12_000);
  });

  test('a timer is no longer waited for once it has brought nothing three times', () => {
    const habits = new Habits();
    expect([0, 0, 0, 0].map((it) => readyAt(timer(it), habits))).toEqual([2000, 2000, 2000, 50]);
  });

  test('a timer that once brought content is always waited for', () => {
    const habits = new Habits();
    expect([1, 0, 0, 0, 0].map((it) => readyAt(timer(it), habits)).at(-1)).toBe(2000);
  });
});
