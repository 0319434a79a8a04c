import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { Database } from '../../../lib/store/database';
import { watchQuery } from '../../../lib/store/watch';

test('results keep coming while commits never pause, and the last is current', async () => {
  const db = new Database(crypto.randomUUID());
  const query = vi.fn(() => db.log.count());
  const seen = [];
  const stop = watchQuery(
    query,
    (count) => seen.push(count),
    (error) => seen.push(error),
  );
  const began = performance.now();
  let commits = 0;
  for (; seen.length < 3; commits++) await db.log.add({ runId: 'r', text: 'line' });
  await expect.poll(() => seen.at(-1), { timeout: 30_000 }).toBe(commits);
  stop();
  // Load only makes this bound looser.
  expect(query.mock.calls.length).toBeLessThanOrEqual(2 + (performance.now() - began) / 240);
});

test('a failing query is reported', async () => {
  const failure = new Error('Unreadable.');
  const reported = new Promise((resolve) =>
    watchQuery(() => Promise.reject(failure), resolve, resolve),
  );
  expect(await reported).toBe(failure);
});
