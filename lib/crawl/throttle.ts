import { SETTINGS } from '../settings/table';
import type { Crew } from './crew';

/** Of a host's six HTTP/1.1 connections, those that open streams may take. */
const CONNECTIONS_FOR_STREAMS = 3;
const VISITS_ALONE_AFTER_A_CLASH = 10;
const VISITS_ALONE_AFTER_A_REFUSAL = 3;
/** The weight that earlier visits keep against the latest. */
const FADING = 0.8;

export interface Observation {
  /** How many visits were in flight when it began, itself included. */
  company: number;
  /** The longest that the server took to begin an answer. */
  waitedMs: number;
  timeoutMs: number;
}

/** How a visit in a tab spent its time. */
export interface Effort {
  elapsedMs: number;
  /** The part of it in which the page only waited, for the server or for its own timers. */
  idleMs: number;
  cores: number;
}

/** How many visits may run at once. The setting is only the ceiling. */
export class Throttle {
  private allowed = 1;
  private limit = Number.POSITIVE_INFINITY;
  private fastestMs = Number.POSITIVE_INFINITY;
  private visitsAlone = 0;
  private clashes = 0;
  private hasNarrowed = false;
  private elapsedMs = 0;
  private busyMs = 0;
  private useful = Number.POSITIVE_INFINITY;

  /** A crawl on several machines has that much further to widen. */
  constructor(private readonly crew?: Pick<Crew, 'breadth'>) {}

  width(ceiling: number): number {
    return Math.min(this.allowed, this.limit, this.useful, ceiling);
  }

  /** A server that takes a sign-in's requests one at a time answers slower the more are waiting. */
  observe({ company, waitedMs, timeoutMs }: Observation): void {
    const breadth = this.crew?.breadth ?? 1;
    this.fastestMs = Math.min(this.fastestMs, waitedMs);
    const isQueueing = company > 1 && waitedMs > this.fastestMs * 1.5;
    if (isQueueing && waitedMs > timeoutMs / 4) {
      this.allowed = Math.max(1, Math.min(this.allowed, Math.floor(company / 2)));
      this.hasNarrowed = true;
    } else if (this.visitsAlone > 0) this.visitsAlone -= 1;
    else if (waitedMs < timeoutMs / 30)
      this.allowed = Math.min(
        SETTINGS.concurrency.max * breadth,
        this.allowed * (this.hasNarrowed ? 2 : 4),
      );
    else if (company >= this.allowed) this.allowed += this.hasNarrowed ? 1 : breadth;
  }

  /** Tabs beyond those that keep every core busy are only more processes to start and to warm up. */
  observeEffort({ elapsedMs, idleMs, cores }: Effort): void {
    this.elapsedMs = this.elapsedMs * FADING + elapsedMs;
    this.busyMs = this.busyMs * FADING + Math.max(1, elapsedMs - idleMs);
    this.useful = Math.ceil((cores + 1) * Math.max(1, this.elapsedMs / this.busyMs));
  }

  /** The user's own tabs need the host's connections too. */
  observeStreams(perPage: number): void {
    this.limitTo(Math.max(1, Math.floor(CONNECTIONS_FOR_STREAMS / perPage)));
  }

  limitTo(width: number): void {
    this.limit = Math.min(this.limit, width);
  }

  /** The server asked for a pause. All at once again would only bring the next. */
  observeRefusal(): void {
    this.allowed = 1;
    this.hasNarrowed = true;
    this.visitsAlone = Math.max(this.visitsAlone, VISITS_ALONE_AFTER_A_REFUSAL);
  }

  /** Two tabs wanted to refresh one token. Each time that recurs, it takes longer to widen. */
  observeClash(): void {
    if (this.visitsAlone === 0) this.clashes += 1;
    this.allowed = 1;
    this.visitsAlone = VISITS_ALONE_AFTER_A_CLASH * 2 ** this.clashes;
  }
}
