import { InputError } from '../protocol/input-error';
import type { Database } from '../store/database';
import type { Run } from '../store/records';
import { canMove, hasEnded, type RunStatus, STATUS_LABELS } from './status';

export async function getRun(db: Database, runId: string): Promise<Run> {
  const run = await db.runs.get(runId);
  if (!run) throw new InputError(`There is no run ${JSON.stringify(runId)}.`);
  return run;
}

/** Reads, changes and writes a run in one transaction. */
export function changeRun(db: Database, runId: string, change: (run: Run) => void): Promise<Run> {
  return db.transaction('rw', db.runs, async () => {
    const run = await getRun(db, runId);
    change(run);
    await db.runs.put(run);
    return run;
  });
}

/** The only place where a status changes. */
export function move(run: Run, to: RunStatus): void {
  if (!canMove(run.status, to)) {
    const [from, target] = [STATUS_LABELS[run.status], STATUS_LABELS[to]];
    throw new InputError(`A run that is "${from}" cannot become "${target}".`);
  }
  run.status = to;
  if (to === 'starting') run.startedAt ??= Date.now();
  if (to === 'stopping') run.stopRequested = true;
  if (to === 'waiting') Object.assign(run, { stopRequested: false, endedAt: undefined });
  if (to === 'finishing' || hasEnded(to)) run.endedAt ??= Date.now();
}
