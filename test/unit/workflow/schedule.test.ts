import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database } from '../../../lib/store/database';
import { EMPTY_PLAN } from '../../../lib/workflow/plan';
import { nextTime, runDueWorkflows } from '../../../lib/workflow/schedule';
import { saveWorkflow } from '../../../lib/workflow/store';

const HOUR = 3_600_000;
const NOW = Date.parse('2027-03-10T12:30:00Z');
let db: Database;
beforeEach(() => {
  db = new Database(crypto.randomUUID());
  vi.stubEnv('TZ', 'Europe/Berlin');
});
afterEach(() => vi.unstubAllEnvs());

const schedule = (name, nextAt) =>
  saveWorkflow(db, {
    plan: { ...EMPTY_PLAN, name, urls: ['https://app.example/'] },
    schedule: { every: 'hour', nextAt },
  });

test('the next time is the first of the series that is still to come', () => {
  const hours = { hour: 1, day: 24, week: 168 };
  const nine = Date.parse('2027-01-04T09:00:00+01:00');
  fc.assert(
    fc.property(fc.constantFrom('hour', 'day', 'week'), fc.nat(20_000 * 60), (every, minutes) => {
      const now = nine + minutes * 60_000;
      const next = new Date(nextTime({ every, nextAt: nine }, now));
      expect(+next).toBeGreaterThan(now);
      // One hour more where the clocks go back.
      expect(next - now).toBeLessThanOrEqual((hours[every] + +(every !== 'hour')) * HOUR);
      expect(next.getMinutes()).toBe(0);
      if (every !== 'hour') expect(next.getHours()).toBe(9);
      if (every === 'week') expect(next.getDay()).toBe(1);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('many missed times make one run, even when two checks meet', async () => {
  const { id } = await schedule('missed', NOW - 50.5 * HOUR);
  await schedule('later', NOW + 5 * HOUR);
  const start = vi.fn();
  const [next] = await Promise.all([
    runDueWorkflows(db, start, NOW),
    runDueWorkflows(db, start, NOW),
  ]);
  expect(start.mock.calls).toMatchObject([[{ name: 'missed', workflowId: id, unattended: true }]]);
  expect(next).toBe(NOW + HOUR / 2);
});

test('runs do not pile up behind one that has not ended', async () => {
  const { id } = await schedule('slow', NOW);
  await db.runs.add({ id: 'r', workflowId: id, status: 'running', createdAt: 0 });
  const start = vi.fn();
  await runDueWorkflows(db, start, NOW);
  expect(start).not.toHaveBeenCalled();
  expect((await db.workflows.get(id)).schedule.problem).toContain('had not ended');

  await db.runs.update('r', { status: 'complete' });
  await runDueWorkflows(db, start, NOW + HOUR);
  expect(start).toHaveBeenCalledOnce();
  expect((await db.workflows.get(id)).schedule.problem).toBeUndefined();
});

test('one that cannot start does not hold up the others', async () => {
  await schedule('first', NOW);
  await schedule('second', NOW);
  const start = vi.fn().mockRejectedValueOnce(new Error('No room.'));
  await runDueWorkflows(db, start, NOW);
  expect(start).toHaveBeenCalledTimes(2);
  expect((await db.workflows.toArray()).flatMap((w) => w.schedule.problem ?? [])).toEqual([
    'No room.',
  ]);
});
