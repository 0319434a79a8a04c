import type { CrawlTab } from '../../browser/tab';
import type { Exchange } from '../../capture/exchange';
import { readPage } from '../../capture/read-page';
import type { PageReading } from '../../capture/reading';
import type { Control } from '../../page/controls/control';
import type { Habits } from '../tabs/habits';
import { Settling } from '../tabs/settle';
import { orAbort } from '../wait';
import { blockedWrite, type RequestJudge } from './request-judge';

const SETTLING_MS = 4000;
const LEAVING_MS = 5000;
const RESPONSE_MS = 30_000;

export interface Sight {
  reading: PageReading;
  exchanges: Exchange[];
  /** The page runs a clock, an animation or a poll. */
  isRestless: boolean;
}

/** A loaded page whose writes are blocked, so that it can be clicked. */
export class HeldPage {
  /** The latest click wrote into an editor. */
  hasEdited = false;
  private lift?: () => Promise<void>;
  private noteLeaving = (): void => {};
  private readonly triedToLeave = new Promise<undefined>((resolve) => {
    this.noteLeaving = () => resolve(undefined);
  });

  constructor(
    private readonly tab: CrawlTab,
    private readonly judge: RequestJudge,
    private readonly habits: Habits,
    private readonly signal: AbortSignal,
  ) {}

  controls(): Promise<Control[]> {
    return this.inTime(this.tab.callControls('list', []));
  }

  /** False when the control is not to be seen. Rejects when a write could get through. */
  async click({ signature, label }: Control): Promise<boolean> {
    const { tab, judge } = this;
    this.lift ??= await tab.blockRequests((request) => {
      if (request.isTopDocument) this.noteLeaving();
      return judge.mayPass(request);
    });
    await this.holdSockets();
    judge.label = label;
    if (!(await this.inTime(tab.callControls('click', [signature])))) return false;

    const settling = new Settling(tab, this.habits);
    await settling.within(SETTLING_MS, AbortSignal.any([this.signal, tab.lost]));
    const { opened, messaged, hasEdited } = await this.inTime(tab.callControls('takeAttempts', []));
    this.hasEdited = hasEdited;
    // The judge has already seen the tab's navigations, and knows their methods.
    const others = [...tab.takeLinks().filter((it) => it.source !== 'script'), ...settling.opened];
    judge.links.push(
      ...[...opened, ...others.map(({ url }) => url)].map((url) => judge.linkTo(url)),
      ...messaged.map((url) =>
        blockedWrite(
          url.replace(/^ws/, 'http'),
          `${url.startsWith('ws') ? 'WebSocket' : 'Service worker'} message`,
        ),
      ),
    );
    return true;
  }

  /** Nothing once the page has tried to load another: after that it may never answer. */
  look(): Promise<Sight | undefined> {
    return Promise.race([this.triedToLeave, this.read()]);
  }

  private async read(): Promise<Sight> {
    const { tab } = this;
    const [reading, report] = await this.inTime(Promise.all([readPage(tab), tab.probe({})]));
    const isRestless = report?.scheduled.some(({ isRecurring }) => isRecurring) ?? false;
    return { reading, isRestless, exchanges: await tab.traffic.take() };
  }

  /** The page goes before the block does, and its timers with it. */
  async leave(): Promise<void> {
    if (!this.lift) return;
    await orAbort(
      this.tab.park(),
      AbortSignal.any([this.tab.lost, AbortSignal.timeout(LEAVING_MS)]),
    );
    await this.lift();
    this.lift = undefined;
  }

  private async holdSockets(): Promise<void> {
    const { tab, judge } = this;
    const allowed = tab.openSockets().filter(judge.allows);
    const held = await this.inTime(tab.callControls('hold', [allowed]));
    const open = tab.openSockets();
    if (open.length > held && !open.every(judge.allows)) {
      throw new Error(
        'a worker or a foreign frame has a socket open, whose messages cannot be stopped',
      );
    }
  }

  private inTime<Result>(work: Promise<Result>): Promise<Result> {
    return orAbort(
      work,
      AbortSignal.any([this.signal, this.tab.lost, AbortSignal.timeout(RESPONSE_MS)]),
    );
  }
}
