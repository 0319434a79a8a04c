import { takingTurns } from '../crawl/wait';
import type { Database } from '../store/database';
import { deleteContents } from '../store/delete';
import { isDiskFull } from '../store/disk-full';
import { Ledger, noCounts } from '../store/ledger';
import type { Notice, Run } from '../store/records';
import { privateValuesOf, sitesOf, writeLog } from '../store/run-queries';
import type { Activity, Ending, RunContext } from './activity';
import { Engagement } from './engagement';
import { type Deliver, finishRun } from './finish';
import { changeRun, move } from './run-record';
import { canMove, FINISHING, UNDER_WAY } from './status';

/** What the supervisor needs from the rest of the extension. */
export interface Services {
  openKeeper(context: RunContext): Promise<RunContext['keeper']>;
  createActivity(context: RunContext): Activity;
  /** Each holds something for as long as a run is under way, and returns what lets it go. */
  holds: ((context: RunContext) => Promise<() => Promise<void> | void>)[];
  deliver: Deliver;
  keepAlive(work: Promise<void>): Promise<void>;
  /** Removes what a run has outside the store's tables. */
  discardBeside(runId: string): Promise<void>;
}

const DISK_FULL: Notice = {
  kind: 'storage',
  text: 'The disk is full. Nothing captured is lost: free some space, then resume.',
};

interface Work {
  engagement: Engagement;
  /** Resolves when it has an activity, or is done without one. */
  begun: Promise<unknown>;
  done: Promise<void>;
}

/** Takes runs through their statuses, one at a time. All that it knows is in the store. */
export class Supervisor {
  /** The run under way, and any that was stopped while it waited and is finishing beside it. */
  private readonly work = new Map<string, Work>();
  private current?: Engagement;
  private readonly inTurn = takingTurns();

  constructor(
    private readonly db: Database,
    private readonly services: Services,
  ) {}

  engagementOf(runId: string): Engagement | undefined {
    return this.work.get(runId)?.engagement;
  }

  /** Resolves when a run that is under way has its activity, or is done without one. */
  async whenBegun(runId: string): Promise<Engagement | undefined> {
    await this.work.get(runId)?.begun;
    return this.engagementOf(runId);
  }

  /** The run under way, if there is one. */
  get engagement(): Engagement | undefined {
    return this.current;
  }

  /** Starts the oldest run that has work to do, unless one is under way. */
  advance(): Promise<void> {
    return this.inTurn(async () => {
      const statuses = [...FINISHING, ...UNDER_WAY, 'waiting'];
      const due = await this.db.runs.where('status').anyOf(statuses).sortBy('createdAt');
      const runs = due.filter(({ id }) => !this.work.has(id));
      // These have no tabs, and need not wait behind another run.
      for (const run of runs) if (FINISHING.includes(run.status)) this.engage(run);
      const run =
        runs.find(({ status }) => UNDER_WAY.includes(status)) ??
        runs.find(({ status }) => status === 'waiting');
      if (run) this.current ??= this.engage(run);
    });
  }

  async pause(runId: string): Promise<void> {
    await changeRun(this.db, runId, (run) => run.status === 'paused' || move(run, 'paused'));
    this.engagementOf(runId)?.windDown();
  }

  async stop(runId: string): Promise<void> {
    await changeRun(this.db, runId, (run) => run.status === 'stopping' || move(run, 'stopping'));
    await this.advance();
    this.engagementOf(runId)?.windDown();
  }

  /** Changes a run's entries through its one ledger: that of its activity, if it has one. */
  async changeEntries(runId: string, change: (ledger: Ledger) => void): Promise<void> {
    const obstacle = await this.inTurn(async () => {
      const work = this.work.get(runId);
      if (work && !work.engagement.isActive)
        return { over: work.engagement.hasBegun ? work.done : work.begun };
      const ledger = work?.engagement.keeper.ledger ?? (await Ledger.open(this.db, runId));
      change(ledger);
      work?.engagement.activity?.refresh();
      await ledger.commit();
      return undefined;
    });
    if (obstacle) await obstacle.over.then(() => this.changeEntries(runId, change));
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
    await this.inTurn(async () => this.engagementOf(runId)?.abort());
    await this.work.get(runId)?.done;
    await this.services.keepAlive(this.erase(runId));
  }

  private async erase(runId: string): Promise<void> {
    await this.services.discardBeside(runId);
    await deleteContents(this.db, runId);
    if ((await this.db.runs.get(runId))?.discarding === 'record') await this.db.runs.delete(runId);
    else
      await this.db.runs.update(runId, { discarding: undefined, counts: noCounts(), notices: [] });
  }

  /** Resolves when the run has no activity, or one that is not on its way out. */
  async settled(runId: string): Promise<void> {
    if (this.engagementOf(runId)?.winding.aborted) await this.work.get(runId)?.done;
  }

  private engage(run: Run): Engagement {
    const engagement = new Engagement(this.db, run);
    const done = this.services
      .keepAlive(this.conduct(engagement))
      .finally(() => {
        this.work.delete(run.id);
        if (this.current === engagement) this.current = undefined;
      })
      // When not even the failure could be stored, starting again would only spin.
      .then(() => void this.advance(), console.error);
    this.work.set(run.id, { engagement, done, begun: Promise.race([engagement.begun, done]) });
    return engagement;
  }

  private async conduct(engagement: Engagement): Promise<void> {
    const ending = await this.capture(engagement).catch(
      (error: Error): Notice =>
        isDiskFull(error) ? DISK_FULL : { kind: 'error', text: engagement.redact(error.message) },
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
    if (FINISHING.includes(run.status)) await finishRun(engagement, this.services.deliver);
    if (run.status === 'failed') await privateValuesOf(this.db, run.id).delete();
  }

  private async capture(engagement: Engagement): Promise<Ending> {
    await engagement.change((run) => run.status === 'waiting' && move(run, 'starting'));
    const { status } = engagement.run;
    if (!UNDER_WAY.includes(status) && status !== 'stopping') return 'ended';
    engagement.sites = await sitesOf(this.db, engagement.run.id).toArray();
    engagement.keeper = await this.services.openKeeper(engagement);
    if (status === 'stopping') {
      // A worker that was killed while the run stopped may have left secrets to be swept out.
      await engagement.keeper.redactor.settle();
      return 'ended';
    }
    const releases: (() => Promise<void> | void)[] = [];
    try {
      for (const hold of this.services.holds) releases.push(await hold(engagement));
      await engagement.change((run) => {
        run.notices = run.notices.filter(({ kind }) => kind === 'hint');
        if (run.status === 'starting' || run.status === 'needs-you') move(run, 'running');
      });
      if (engagement.run.status !== 'running') return 'ended';
      return await engagement.perform(this.services.createActivity(engagement));
    } finally {
      for (const release of releases.reverse()) await release();
      if (!engagement.aborted.aborted) await engagement.keeper.redactor.settle();
    }
  }
}
