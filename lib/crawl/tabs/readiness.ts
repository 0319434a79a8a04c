import type { OpenRequest } from '../../browser/tab';
import type { ProbeReport } from '../../page/probe/report';
import type { Habits } from './habits';

export const QUIET_MS = 50;
/** From the page's load: how long things that recur hold it, and how long anything else does. */
const RECURRING_MS = 2500;
const PATIENCE_MS = 8000;
/** A longer timer, or a longer wait for data, is taken to be no part of loading. */
const HORIZON_MS = 5000;
const ALWAYS_AWAITED_MS = 100;
/** A body that the page never reads is never reported as finished. */
const UNREAD_BODY_MS = 2000;
const RECURRING_AFTER_REQUESTS = 3;

export type Judgement = 'wait' | 'sweep' | 'ready';

function shapeOf(url: string): string {
  return url.replace(/\?.*/s, '').replace(/\d+/g, '0');
}

/** Judges, look by look, whether one loaded document has finished becoming itself. */
export class Readiness {
  private loadedAt?: number;
  private busyAt = 0;
  private progress = 0;
  /** What has held the page, and how far the page had come when it first did. */
  private readonly awaited = new Map<string, number>();
  private readonly requestsByShape = new Map<string, Set<number>>();

  constructor(private readonly habits: Habits) {}

  judge(report: ProbeReport, requests: OpenRequest[], now: number): Judgement {
    if (!report.isLoaded) return 'wait';
    this.loadedAt ??= now;
    this.progress = report.progress;
    const age = now - this.loadedAt;
    const isUnfinished = report.look !== 'ready';

    const holding = requests.filter((request) => this.holds(request, now, isUnfinished));
    if (holding.length > 0) {
      this.busyAt = now;
      return 'wait';
    }
    if (age >= PATIENCE_MS) return 'ready';
    const isScheduled = this.awaitScheduled(report, age, isUnfinished);
    if (report.scrolling === 'under-way') this.busyAt = now;
    if (now - this.busyAt < QUIET_MS / 2) return 'wait';
    if (report.scrolling === 'wanted' && age < HORIZON_MS) return 'sweep';
    if (report.look === 'empty' && age < HORIZON_MS) return 'wait';
    // A feed that grows for ever never falls quiet.
    const isChanging = report.quietMs < QUIET_MS && age < HORIZON_MS;
    return isScheduled || isChanging ? 'wait' : 'ready';
  }

  /** Teaches the site's later pages which waits brought nothing. */
  conclude(): void {
    for (const [signature, progress] of this.awaited) {
      this.habits.note(signature, this.progress > progress);
    }
  }

  private await(signature: string, isUnfinished: boolean): boolean {
    if (this.habits.isDismissed(signature)) return isUnfinished;
    if (!this.awaited.has(signature)) this.awaited.set(signature, this.progress);
    return true;
  }

  private awaitScheduled({ scheduled }: ProbeReport, age: number, isUnfinished: boolean): boolean {
    const held = scheduled.filter(({ signature, delayMs, dueInMs, isRecurring }) => {
      const bound = isUnfinished ? PATIENCE_MS : HORIZON_MS;
      if (age + dueInMs > (isRecurring && !isUnfinished ? RECURRING_MS : bound)) return false;
      if (!isRecurring && delayMs <= ALWAYS_AWAITED_MS) return true;
      return this.await(signature, isUnfinished);
    });
    return held.length > 0;
  }

  private holds(request: OpenRequest, now: number, isUnfinished: boolean): boolean {
    const { kind, url, startedAt, answeredAt, isStream } = request;
    const age = now - (this.loadedAt ?? now);
    if (isStream || kind === 'media' || kind === 'other') return false;
    const shape = shapeOf(url);
    const starts = this.requestsByShape.get(shape) ?? new Set();
    this.requestsByShape.set(shape, starts.add(startedAt));
    // What the page began to load in good time is waited for until the timeout.
    const isTimely = startedAt - (this.loadedAt ?? now) < RECURRING_MS;
    const isRecurring = starts.size > RECURRING_AFTER_REQUESTS && !isTimely;
    if (kind !== 'data') return isTimely || (!isRecurring && age < PATIENCE_MS);
    if (isUnfinished) return !isRecurring || age < PATIENCE_MS;
    if (isRecurring || now - startedAt > HORIZON_MS || age > PATIENCE_MS) return false;
    if (answeredAt && now - answeredAt > UNREAD_BODY_MS) return false;
    return now - startedAt < RECURRING_MS / 5 || this.await(`request ${shape}`, false);
  }
}
