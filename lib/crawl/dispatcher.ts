import type { RunContext } from '../run/activity';
import type { Entry, Notice } from '../store/records';
import { ceilingOf } from './crew';
import type { Frontier } from './frontier';
import type { Throttle } from './throttle';

/** Each visit that waits for the user keeps a tab open, so only this many make room for others. */
const MOST_STEPPING_ASIDE = 8;

/** Hands out one site's queue, with as many visits at once as the throttle allows. */
export class Dispatcher {
  private readonly failing = new AbortController();
  private readonly pausing = new AbortController();
  private readonly visited = Promise.withResolvers<void>();
  private active = 0;
  private waiting = 0;
  private resume = (): void => {};
  /** Aborts when visits are to end at once. Their entries stay queued. */
  readonly signal: AbortSignal;
  /** Aborts when nothing new is to be begun, and nobody waited for. */
  readonly leaving: AbortSignal;
  /** Resolves when the site has answered once, or there is nothing to visit. */
  readonly firstVisit = this.visited.promise;
  isSigningIn = false;

  constructor(
    private readonly context: RunContext,
    private readonly frontier: Frontier,
    private readonly throttle: Throttle,
    skipped: AbortSignal,
  ) {
    this.signal = AbortSignal.any([context.aborted, skipped, this.failing.signal]);
    const { winding, crew } = context;
    this.leaving = AbortSignal.any([
      this.signal,
      winding,
      this.pausing.signal,
      ...(crew ? [crew.lost] : []),
    ]);
  }

  /** How many visits are at work. */
  get company(): number {
    return this.active - this.waiting;
  }

  /** How many visitors can be in use: one for each visit, and one to check the sign-in with. */
  get capacity(): number {
    return ceilingOf(this.context) + this.waiting + 1;
  }

  get isPaused(): boolean {
    return this.pausing.signal.aborted;
  }

  /** Resolves with a notice when the run has to pause. `survey` adds the sitemaps' entries. */
  async perform(
    survey: Promise<void>,
    attend: (entry: Entry) => Promise<void>,
  ): Promise<Notice | undefined> {
    const { frontier } = this;
    frontier.isSurveying = true;
    survey
      .catch((error) => this.fail(error))
      .finally(() => {
        frontier.isSurveying = false;
        this.wake();
      });
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        this.resume = resolve;
      });
      for (let entry = this.next(); entry; entry = this.next()) void this.see(entry, attend);
      if (this.active === 0) this.visited.resolve();
      if (this.active === 0 && !frontier.isSurveying) break;
      await woken;
    }
    this.failing.signal.throwIfAborted();
    return this.pausing.signal.reason ?? this.context.crew?.lost.reason;
  }

  /** There may be more to hand out. */
  wake(): void {
    this.resume();
  }

  pause(notice: Notice): void {
    this.pausing.abort(notice);
  }

  /** A visit that waits for the user leaves its place to another. */
  async whileWaiting<Result>(key: string, wait: () => Promise<Result>): Promise<Result> {
    this.waiting += 1;
    this.frontier.stepAside(key);
    this.wake();
    try {
      return await wait();
    } finally {
      this.waiting -= 1;
    }
  }

  /** No visit begins meanwhile: each would only find the sign-in page. */
  async whileSigningIn<Result>(signIn: () => Promise<Result>): Promise<Result> {
    this.isSigningIn = true;
    try {
      return await signIn();
    } finally {
      this.isSigningIn = false;
    }
  }

  private next(): Entry | undefined {
    const { run, keeper } = this.context;
    const { maxPages } = run.settings;
    const taken = this.active - Math.min(this.waiting, MOST_STEPPING_ASIDE);
    if (
      this.leaving.aborted ||
      this.isSigningIn ||
      taken >= this.throttle.width(ceilingOf(this.context))
    )
      return undefined;
    if (keeper.ledger.captured + this.frontier.undecided() >= maxPages) return undefined;
    return this.frontier.claim();
  }

  private async see(entry: Entry, attend: (entry: Entry) => Promise<void>): Promise<void> {
    this.active += 1;
    await attend(entry).catch((error) => this.fail(error));
    this.visited.resolve();
    this.frontier.release(entry.key);
    this.active -= 1;
    this.wake();
  }

  private fail(error: unknown): void {
    if (error !== this.leaving.reason && !this.signal.aborted) this.failing.abort(error);
  }
}
