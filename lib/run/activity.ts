import type { CapturedTab } from '../browser/tab';
import type { Keeper } from '../capture/keeper';
import type { PasswordWall } from '../crawl/connection/password-wall';
import type { Crew } from '../crawl/crew';
import type { LiveTab } from '../protocol/messages';
import type { Database } from '../store/database';
import type { LogLine, Notice, Run, Site } from '../store/records';

/** What the supervisor gives the crawl or the recording that it starts for a run. */
export interface RunContext {
  readonly db: Database;
  /** As it stands now, apart from its counts. Settings can change while it runs. */
  readonly run: Run;
  readonly sites: readonly Site[];
  readonly keeper: Keeper;
  /** Pause or Stop: finish the current pages, and end. */
  readonly winding: AbortSignal;
  /** Cancel: end at once. `winding` aborts too. */
  readonly aborted: AbortSignal;
  /** Run on each tab before it is captured. */
  readonly tabSetups: ((tab: CapturedTab) => Promise<void>)[];
  /** Set while the run's connection settings are in force. */
  passwordWall?: PasswordWall;
  /** Set while a run on several machines is under way. */
  crew?: Crew;
  /** The text is redacted before it is stored. */
  log(level: LogLine['level'], text: string): void;
  /** Changes the run, in the store and here. */
  update(change: Partial<Run>): Promise<void>;
  /** The same, for a change that depends on what is there. */
  change(change: (run: Run) => void): Promise<void>;
  /** Changes a site: here at once, and then in the store. */
  updateSite(index: number, change: Partial<Site>): Promise<void>;
  /** Adds a notice, unless the run has it already. */
  notify(notice: Notice): Promise<void>;
  /** Shows the run as Needs you until the returned function is called. */
  needUser(notice: Notice): () => void;
}

/**
 * `ended`: nothing is left to do, or `winding` aborted. `restart`: start the activity that the run
 * now calls for. A notice: pause the run and show that.
 */
export type Ending = 'ended' | 'restart' | Notice;

/** A crawl or a recording. It holds nothing that its successor needs, so pausing just ends it. */
export interface Activity {
  /** Settles once its tabs are let go and its last commit is on disk. */
  perform(): Promise<Ending>;
  /** The run's settings or entries were changed from outside. */
  refresh(): void;
  skipSite(): void;
  /** The user says that what it waits for is done. */
  proceed?(): void;
  live(pictures: boolean): Promise<LiveTab[]>;
}
