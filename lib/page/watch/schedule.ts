import { type Cause, strongest } from '../../capture/compare/versions';

const QUIET_MS = 300;
/** Long enough to see a clock tick twice, and to wait out a pause in typing. */
const PROBATION_MS = 2200;
const LONGEST_WAIT_MS = 1500;
/** After a reading, the page's own changes wait this many times as long as it took. */
const REST_FACTOR = 100;
const PICTURE_REST_FACTOR = 20;
const LONGEST_REST_MS = 30_000;

/** Decides when a changed document is worth reading. */
export class Schedule {
  /** Of the changes since the last reading; nothing when there were none. */
  cause?: Cause;
  /** There were changes other than the habits of restless parts. */
  hasNews = false;
  private firstAt = 0;
  private lastAt = 0;
  private isOnProbation = false;
  private restedAt = 0;
  /** Readings in a row that the user did nothing to cause. */
  private ownReadings = 0;

  /** A `slight` change may turn out to be a restless part's, so it is watched for a while first. */
  note(cause: Cause, weight: 'habit' | 'slight' | 'clear', now: number): void {
    if (!this.cause || (weight === 'clear' && this.isOnProbation)) {
      this.firstAt = now;
      this.isOnProbation = weight !== 'clear';
    }
    this.cause = strongest(this.cause ?? cause, cause);
    if (weight === 'habit') return;
    this.hasNews = true;
    this.lastAt = now;
  }

  isRested(now: number): boolean {
    return this.cause !== 'page' || now >= this.restedAt;
  }

  dueAt(): number {
    const settled = this.isOnProbation
      ? this.firstAt + PROBATION_MS
      : Math.min(this.lastAt + QUIET_MS, this.firstAt + LONGEST_WAIT_MS);
    return this.cause === 'page' ? Math.max(settled, this.restedAt) : settled;
  }

  /** A picture costs the page more than a reading, though mostly in other threads. */
  pictured(now: number, tookMs: number): void {
    if (this.ownReadings > 1) this.rest(now, PICTURE_REST_FACTOR * tookMs);
  }

  read(now: number, tookMs: number): void {
    this.ownReadings = this.cause === 'page' ? this.ownReadings + 1 : 0;
    this.cause = undefined;
    this.hasNews = false;
    this.restedAt = now;
    this.rest(now, REST_FACTOR * tookMs);
  }

  private rest(now: number, ms: number): void {
    this.restedAt = Math.min(Math.max(this.restedAt, now) + ms, now + LONGEST_REST_MS);
  }
}
