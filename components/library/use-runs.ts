import type { Run } from '../../lib/store/records';
import { db } from '../database';
import { formatTime } from '../format';
import { useLive } from '../use-live';

/** Newest first. */
export function useRuns(): Run[] | undefined {
  return useLive(async () => (await db.runs.orderBy('createdAt').toArray()).reverse(), []);
}

/** Runs of one workflow share a name, so the time tells them apart. */
export function runLabel(run: Run): string {
  return `${run.name} · ${formatTime(run.createdAt)}`;
}

/** Changes whenever the run's entries do. */
export function revisionOf(run: Run): string {
  return JSON.stringify([run.id, run.status, run.endedAt, run.counts]);
}
