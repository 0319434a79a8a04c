import type { Database } from '../store/database';
import { deleteContents } from '../store/delete';
import { Ledger, noCounts } from '../store/ledger';
import type { Notice, Run } from '../store/records';
import { privateValuesOf, writeLog } from '../store/run-queries';
import type { Activity, Ending, RunContext } from './activity';
import { Engagement } from './engagement';
import { changeRun, getRun, move } from './run-record';
import { canMove, type RunStatus } from './status';

/** What the supervisor needs from the rest of the extension. */
export interface Services {
  openKeeper(context: RunContext): Promise<RunContext['keeper']>;
  createActivity(context: RunContext): Activity;
  /** Each holds something for as long as a run is under way, and returns what lets it go. */
  holds: ((context: RunContext) => Promise<() => Promise<void> | void>)[];
  deliver(run: Run, options: { onUploading(): Promise<void>; signal: AbortSignal }): Promise<void>;
  keepAlive(work: Promise<void>): Promise<void>;
  /** Removes what a run has outside the store's tables. */
  discardBeside(runId: string): Promise<void>;
}

/** Statuses that ask for the supervisor. A run found in one of the first was under way already. */
export const UNDER_WAY: RunStatus[] = ['starting', 'running', 'needs-you'];
const FINISHING: RunStatus[] = ['stopping', 'finishing', 'uploading'];

const DISK_FULL: Notice = {
  kind: 'storage',
  text: 'The disk is full. Nothing captured is lost: free some space, then resume.',
};

function isDiskFull(error: unknown): boolean {
  const { name, inner } = error as Error & { inner?: Error };
  return [name, inner?.name].includes('QuotaExceededError');
}

/** Takes runs through their statuses, one at a time. All that it knows is in the store. */
export class Supervisor {
  private current?: { engagement: Engagement; done: Promise<void> };
  private advancing: Promise<void> = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly services: Services,
  ) {}

  engagementOf(runId: string): Engagement | undefined {
    return this.current?.engagement.run.id === runId ? this.current.engagement : undefined;
  }

  /** The run under way, if there is one. */
  get engagement(): Engagement | undefined {
    return this.current?.engagement;
  }

  /** Starts the oldest run that has work to do, unless one is under way. */
  advance(): Promise<void> {
    this.advancing = this.advancing.then(async () => {
      if (this.current) return;
      const runs = await this.db.runs.orderBy('createdAt').toArray();
      const run =
        runs.find(({ status }) => FINISHING.includes(status) || UNDER_WAY.includes(status)) ??
        runs.find(({ status }) => status === 'waiting');
      if (!run) return;
      const engagement = new Engagement(this.db, run);
      const done = this.services.keepAlive(this.conduct(engagement)).finally(() => {
        this.current = undefined;
      });
      this.current = { engagement, done };
      // When not even the failure could be stored, starting again would only spin.
      done.then(() => this.advance(), console.error);
    });
    return this.advancing;
  }

  async pause(runId: string): Promise<void> {
    await changeRun(this.db, runId, (run) => move(run, 'paused'));
    this.engagementOf(runId)?.windDown();
  }

  async stop(runId: string): Promise<void> {
    await changeRun(this.db, runId, (run) => move(run, 'stopping'));
    await this.advancing;
    const engagement = this.engagementOf(runId);
    if (engagement) engagement.windDown();
    // It has no tabs to wait for, and should not wait behind another run.
    else if (this.current) void this.finish(new Engagement(this.db, await getRun(this.db, runId)));
    else await this.advance();
  }

  /** Ends a run at once and discards what it captured. Its record stays. */
  async cancel(runId: string): Promise<void> {
    await changeRun(this.db, runId, (run) => {
      if (run.status !== 'cancelled') move(run, 'cancelled');
      run.discarding ??= 'contents';
    });
    await this.discard(runId);
  }

  async delete(runId: string): Promise<void> {
    await changeRun(this.db, runId, (run) => {
      if (canMove(run.status, 'cancelled')) move(run, 'cancelled');
      run.discarding = 'record';
    });
    await this.discard(runId);
  }

  /** The run is marked first, so that a restart can finish what was begun. */
  async discard(runId: string): Promise<void> {
    await this.advancing;
    this.engagementOf(runId)?.abort();
    if (this.engagementOf(runId)) await this.current?.done;
    await this.services.discardBeside(runId);
    await deleteContents(this.db, runId);
    if ((await this.db.runs.get(runId))?.discarding === 'record') await this.db.runs.delete(runId);
    else
      await this.db.runs.update(runId, { discarding: undefined, counts: noCounts(), notices: [] });
  }

  /** Resolves when the run has no activity, or one that is not on its way out. */
  async settled(runId: string): Promise<void> {
    if (this.engagementOf(runId)?.winding.aborted) await this.current?.done;
  }

  private async conduct(engagement: Engagement): Promise<void> {
    const ending = await this.capture(engagement).catch(
      (error: Error): Notice =>
        isDiskFull(error) ? DISK_FULL : { kind: 'error', text: error.message },
    );
    await engagement.change((run) => {
      run.notices = run.notices.filter(({ tabId }) => tabId === undefined);
      if (!UNDER_WAY.includes(run.status) || ending === 'restart') return;
      if (ending === 'ended') return move(run, 'finishing');
      run.notices.push(ending);
      move(run, ending.kind === 'error' ? 'failed' : 'paused');
    });
    const { run, winding } = engagement;
    if (typeof ending === 'object' && !winding.aborted)
      await writeLog(this.db, run.id, 'error', ending.text);
    if (FINISHING.includes(run.status)) await this.finish(engagement);
    if (run.status === 'failed') await privateValuesOf(this.db, run.id).delete();
  }

  private async capture(engagement: Engagement): Promise<Ending> {
    await engagement.change((run) => run.status === 'waiting' && move(run, 'starting'));
    if (!UNDER_WAY.includes(engagement.run.status)) return 'ended';
    engagement.keeper = await this.services.openKeeper(engagement);
    const releases: (() => Promise<void> | void)[] = [];
    try {
      for (const hold of this.services.holds) releases.push(await hold(engagement));
      await engagement.change((run) => {
        run.notices = run.notices.filter(({ kind }) => kind === 'hint');
        if (run.status === 'starting' || run.status === 'needs-you') move(run, 'running');
      });
      if (engagement.run.status !== 'running') return 'ended';
      engagement.activity = this.services.createActivity(engagement);
      return await engagement.activity.perform();
    } finally {
      engagement.activity = undefined;
      for (const release of releases.reverse()) await release();
      await engagement.keeper.redactor.settle();
    }
  }

  private async finish(engagement: Engagement): Promise<void> {
    const { db } = this;
    const advanceTo = (status: RunStatus): Promise<void> =>
      engagement.change((run) => canMove(run.status, status) && move(run, status));

    if (engagement.run.status === 'stopping') await skipQueued(db, engagement.run.id);
    await advanceTo('finishing');
    const { run, aborted } = engagement;
    // A run that met its page limit can be resumed, and needs its queued URLs whole for that.
    if (run.counts.queued === 0) await privateValuesOf(db, run.id).delete();
    await this.services
      .deliver(run, { onUploading: () => advanceTo('uploading'), signal: aborted })
      .catch((error: Error) =>
        engagement.change(({ notices }) => notices.push({ kind: 'error', text: error.message })),
      );
    // Retrying one page of a stopped run does not complete it.
    const left = db.entries.where({ runId: run.id, reason: 'stopped' });
    const wasStopped = run.stopRequested || (await left.count()) > 0;
    const isEmptyFailure = run.counts.captured === 0 && run.counts.failed > 0;
    await advanceTo(wasStopped ? 'stopped' : isEmptyFailure ? 'failed' : 'complete');
  }
}

async function skipQueued(db: Database, runId: string): Promise<void> {
  const ledger = await Ledger.open(db, runId);
  for (const entry of ledger.all()) {
    if (entry.outcome === 'queued') ledger.put({ ...entry, outcome: 'skipped', reason: 'stopped' });
  }
  await ledger.commit();
}
