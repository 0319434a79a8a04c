import type { Keeper } from '../capture/keeper';
import type { Database } from '../store/database';
import type { LogLine, Notice, Run } from '../store/records';
import { writeLog } from '../store/run-queries';
import type { Activity, RunContext } from './activity';
import { changeRun, move } from './run-record';

/** The supervisor's hold on the one run that is under way. */
export class Engagement implements RunContext {
  private readonly windingDown = new AbortController();
  private readonly aborting = new AbortController();
  private needs = 0;
  readonly winding = this.windingDown.signal;
  readonly aborted = this.aborting.signal;
  readonly tabSetups: RunContext['tabSetups'] = [];
  activity?: Activity;
  /** Set before the activity starts. */
  keeper!: Keeper;

  constructor(
    readonly db: Database,
    public run: Run,
  ) {}

  windDown(): void {
    this.windingDown.abort();
  }

  abort(): void {
    this.windDown();
    this.aborting.abort();
  }

  async change(change: (run: Run) => void): Promise<void> {
    this.run = await changeRun(this.db, this.run.id, change);
  }

  update(change: Partial<Run>): Promise<void> {
    this.run = { ...this.run, ...change };
    return this.change((run) => Object.assign(run, change));
  }

  log(level: LogLine['level'], text: string): void {
    if (this.aborted.aborted) return;
    // A full disk is reported by the commit that meets it.
    writeLog(this.db, this.run.id, level, this.keeper.redactor.text(text)).catch(() => {});
  }

  async notify(given: Notice): Promise<void> {
    const notice = { ...given, text: this.keeper.redactor.text(given.text) };
    const isKnown = ({ notices }: Run): boolean => notices.some(({ text }) => text === notice.text);
    if (!isKnown(this.run)) await this.change((run) => isKnown(run) || run.notices.push(notice));
  }

  needUser(given: Notice): () => void {
    const notice = { ...given, text: this.keeper.redactor.text(given.text) };
    this.needs += 1;
    this.log('warning', notice.text);
    void this.change((run) => {
      run.notices.push(notice);
      if (run.status === 'running') move(run, 'needs-you');
    });
    let isMet = false;
    return () => {
      if (isMet) return;
      isMet = true;
      this.needs -= 1;
      void this.change((run) => {
        run.notices = run.notices.filter(
          (it) => it.text !== notice.text || it.tabId !== notice.tabId,
        );
        if (run.status === 'needs-you' && this.needs === 0) move(run, 'running');
      });
    };
  }
}
