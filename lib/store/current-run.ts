import { FINISHING, type RunStatus, UNDER_WAY } from '../run/status';
import type { Database } from './database';
import type { Run } from './records';

const AT_WORK = [...UNDER_WAY, ...FINISHING];

export function isUnderWay({ status }: Run): boolean {
  return status === 'waiting' || AT_WORK.includes(status);
}

async function runsWith(db: Database, statuses: RunStatus[]): Promise<Run[]> {
  const groups = await Promise.all(statuses.map((status) => db.runs.where({ status }).toArray()));
  return groups.flatMap((runs) => runs.sort((a, b) => a.createdAt - b.createdAt));
}

/** The run at work, then those that wait behind it. */
export function runsUnderWay(db: Database): Promise<Run[]> {
  return runsWith(db, [...AT_WORK, 'waiting']);
}

/**
 * What the toolbar and the panel speak of. First the run at work, or else the latest; then every
 * other that has not ended.
 */
export async function currentRuns(db: Database): Promise<Run[]> {
  const [underWay, paused] = await Promise.all([runsUnderWay(db), runsWith(db, ['paused'])]);
  if (underWay.length > 0) return [...underWay, ...paused.reverse()];
  const latest = await db.runs.orderBy('createdAt').last();
  return latest ? [latest, ...paused.reverse().filter(({ id }) => id !== latest.id)] : [];
}
