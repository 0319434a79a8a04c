import type { Keeper } from '../capture/keeper';
import { redactUrl } from '../capture/redact/url';
import type { Database } from '../store/database';
import type { LogLine, Notice, Run, Site } from '../store/records';
import { writeLog } from '../store/run-queries';
import type { Activity, Ending, RunContext } from './activity';
import { changeRun, move } from './run-record';

const QUOTED_URL = /https?:\/\/\S*[^\s.,:)]/g;
/** A long list can give a hint for each of its sites. The log has those that are not shown. */
const MOST_HINTS = 20;

/** The supervisor's hold on the one run that is under way. */
export class Engagement implements RunContext {
  private readonly windingDown = new AbortController();
  private readonly aborting = new AbortController();
  private needs = 0;
  readonly winding = this.windingDown.signal;
  readonly aborted = this.aborting.signal;
  readonly tabSetups: RunContext['tabSetups'] = [];
  activity?: Activity;
  crew?: RunContext['crew'];
  hasBegun = false;
  private begin = (): void => {};
  /** Resolves when it gets its activity. */
  readonly begun = new Promise<void>((resolve) => {
    this.begin = resolve;
  });
  /** Set before the activity starts. */
  keeper!: Keeper;
  sites: Site[] = [];

  constructor(
    readonly db: Database,
    public run: Run,
  ) {}

  /** Its activity is at work, and not on its way out. */
  get isActive(): boolean {
    return this.activity !== undefined && !this.winding.aborted;
  }

  async perform(activity: Activity): Promise<Ending> {
    this.activity = activity;
    this.hasBegun = true;
    this.begin();
    try {
      return await activity.perform();
    } finally {
      this.activity = undefined;
    }
  }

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

  async updateSite(index: number, change: Partial<Site>): Promise<void> {
    this.sites[index] = { ...(this.sites[index] as Site), ...change };
    await this.db.sites.update([this.run.id, index], change);
  }

  /** For a sentence, which may quote addresses as a page or an error had them. */
  redact(text: string): string {
    const redactor = this.keeper?.redactor;
    const safe = text.replace(QUOTED_URL, (url) => redactor?.url(url) ?? redactUrl(url));
    return redactor?.text(safe) ?? safe;
  }

  log(level: LogLine['level'], text: string): void {
    if (this.aborted.aborted) return;
    // A full disk is reported by the commit that meets it.
    writeLog(this.db, this.run.id, level, this.redact(text)).catch(() => {});
  }

  async notify(given: Notice): Promise<void> {
    const notice = { ...given, text: this.redact(given.text) };
    const isKnown = ({ notices }: Run): boolean => notices.some(({ text }) => text === notice.text);
    if (isKnown(this.run)) return;
    if (notice.kind === 'hint' && this.run.notices.length >= MOST_HINTS)
      return this.log('warning', notice.text);
    await this.change((run) => isKnown(run) || run.notices.push(notice));
  }

  needUser(given: Notice): () => void {
    const notice = { ...given, text: this.redact(given.text) };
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
