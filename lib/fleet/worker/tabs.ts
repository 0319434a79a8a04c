import type { Throttle } from '../../crawl/throttle';
import type { RunContext } from '../../run/activity';

/** Keeps a worker to as many visits at once as its own browser and sign-in can bear. */
export class Tabs {
  private readonly waiting: (() => void)[] = [];
  readonly signal: AbortSignal;
  readonly leaving: AbortSignal;
  company = 0;

  constructor(
    private readonly context: RunContext,
    private readonly throttle: Throttle,
  ) {
    this.signal = context.winding;
    this.leaving = context.winding;
  }

  get width(): number {
    return this.throttle.width(this.context.run.settings.concurrency);
  }

  async whenFree<Result>(visit: () => Promise<Result>): Promise<Result> {
    while (this.company >= this.width) await new Promise<void>((wake) => this.waiting.push(wake));
    this.signal.throwIfAborted();
    this.company += 1;
    try {
      return await visit();
    } finally {
      this.company -= 1;
      this.wake();
    }
  }

  wake(): void {
    for (const wake of this.waiting.splice(0)) wake();
  }
}
