import type { Run } from '../../lib/store/records';
import { db } from '../database';
import { formatExactTime, formatTime } from '../format';
import { useLive } from '../use-live';

/** Newest first. */
export function useRuns(): Run[] | undefined {
  return useLive(async () => (await db.runs.orderBy('createdAt').toArray()).reverse(), []);
}

const minuteOf = ({ createdAt }: Run): number => Math.floor(createdAt / 60_000);

/** Runs of one workflow share a name, so the time tells them apart, to the second if need be. */
export function runLabel(run: Run, among: Run[] = []): string {
  const isAlike = (it: Run) => it !== run && it.name === run.name && minuteOf(it) === minuteOf(run);
  const format = among.some(isAlike) ? formatExactTime : formatTime;
  return `${run.name} · ${format(run.createdAt)}`;
}

/** Changes whenever the run's entries do. */
export function revisionOf(run: Run): string {
  return JSON.stringify([run.id, run.status, run.endedAt, run.counts]);
}
