import type { Database } from '../store/database';
import { Ledger } from '../store/ledger';
import type { Run } from '../store/records';
import { privateValuesOf } from '../store/run-queries';
import type { Engagement } from './engagement';
import { move } from './run-record';
import { canMove, lastStatusOf, type RunStatus } from './status';

/** Writes and uploads the files that a run asks for at its end. */
export type Deliver = (
  run: Run,
  options: { onUploading(): Promise<void>; signal: AbortSignal },
) => Promise<void>;

async function skipQueued(db: Database, runId: string): Promise<void> {
  const ledger = await Ledger.open(db, runId);
  for (const entry of ledger.all()) {
    if (entry.outcome === 'queued') ledger.put({ ...entry, outcome: 'skipped', reason: 'stopped' });
  }
  await ledger.commit();
}

/** Takes a run that captures no more to its last status. */
export async function finishRun(engagement: Engagement, deliver: Deliver): Promise<void> {
  const { db } = engagement;
  const advanceTo = (status: RunStatus): Promise<void> =>
    engagement.change((run) => canMove(run.status, status) && move(run, status));

  if (engagement.run.status === 'stopping') await skipQueued(db, engagement.run.id);
  await advanceTo('finishing');
  // Retrying one page of a stopped run does not complete it.
  const left = db.entries.where({ runId: engagement.run.id, reason: 'stopped' });
  if ((await left.count()) > 0) await engagement.update({ stopRequested: true });
  const { run, aborted } = engagement;
  if (run.status === 'cancelled') return;
  // A run that met its page limit can be resumed, and needs its queued URLs whole for that.
  if (run.counts.queued === 0) await privateValuesOf(db, run.id).delete();
  await deliver(run, { onUploading: () => advanceTo('uploading'), signal: aborted }).catch(
    (error: Error) =>
      engagement.change(({ notices }) => notices.push({ kind: 'error', text: error.message })),
  );
  await advanceTo(lastStatusOf(run));
}
