import type { CrawlTab, Landing } from '../../browser/tab';
import type { ProbeReport } from '../../page/probe/report';
import type { FoundLink } from '../link';
import { orAbort, sleep } from '../wait';
import type { Habits } from './habits';
import { type Judgement, QUIET_MS, Readiness } from './readiness';

const LONGEST_LOOK_INTERVAL_MS = 200;

/** With no timers to run for the page, a look before it can have fallen quiet would be wasted. */
function pauseAfter(report: ProbeReport | undefined, looks: number): number {
  const untilQuiet = report?.scheduled.length === 0 ? QUIET_MS - report.quietMs : 0;
  return Math.min(Math.max(QUIET_MS / 2 + looks * 5, untilQuiet), LONGEST_LOOK_INTERVAL_MS);
}

/** Watches a tab until what it has landed on is ready, following it wherever it sends itself. */
export class Settling {
  /** The latest landing, also when `signal` cut the wait short. */
  landing?: Landing;
  readonly opened: FoundLink[] = [];
  hasScrolled = false;
  /** How long it has paused between looks. */
  pausedMs = 0;

  constructor(
    private readonly tab: Pick<CrawlTab, 'landed' | 'probe' | 'traffic'>,
    private readonly habits: Habits,
  ) {}

  /** False when the page was not ready in time. */
  async within(ms: number, signal: AbortSignal): Promise<boolean> {
    const timeout = AbortSignal.timeout(ms);
    await this.until(AbortSignal.any([signal, timeout])).catch(() => signal.throwIfAborted());
    return !timeout.aborted;
  }

  async until(signal: AbortSignal): Promise<Landing> {
    const { tab } = this;
    let readiness = new Readiness(this.habits);
    let judgement = 'wait' as Judgement;
    for (let looks = 0; ; looks += 1) {
      const before = this.landing;
      const landing = await orAbort(tab.landed(), signal);
      this.landing = landing;
      if (landing.kind !== 'page') return landing;
      if (landing !== before) readiness = new Readiness(this.habits);
      else if (judgement === 'ready') {
        readiness.conclude();
        return landing;
      }

      const report: ProbeReport | undefined = await orAbort(
        this.look(judgement === 'sweep'),
        signal,
      );
      judgement = report ? readiness.judge(report, tab.traffic.pending(), Date.now()) : 'wait';
      if (judgement === 'wait') {
        const pauseMs = pauseAfter(report, looks);
        this.pausedMs += pauseMs;
        await sleep(pauseMs, signal);
      }
    }
  }

  private async look(sweep: boolean): Promise<ProbeReport | undefined> {
    this.hasScrolled ||= sweep;
    // A document that is replaced under the question gives no answer; the next look finds its heir.
    const report = await this.tab.probe({ waitForLoadMs: 1000, sweep }).catch(() => undefined);
    for (const url of report?.opened ?? []) this.opened.push({ url, source: 'popup' });
    return report;
  }
}
