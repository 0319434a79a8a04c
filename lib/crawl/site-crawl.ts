import { TabLost } from '../browser/tab';
import type { LiveTab } from '../protocol/messages';
import type { RunContext } from '../run/activity';
import type { Entry, Notice } from '../store/records';
import { Admission } from './admission';
import { Hints } from './discovery/hints';
import { Dispatcher } from './dispatcher';
import { Explorer } from './explore/explorer';
import { Frontier } from './frontier';
import { Outcomes } from './outcome';
import type { Pacer } from './pacer';
import { PageTask } from './page-task';
import { takeRecordedLinks } from './recorded-links';
import { Requester } from './requester';
import { SignInWatch } from './sign-in-watch';
import type { Prompter } from './tabs/prompter';
import type { Throttle } from './throttle';
import { Traps } from './traps';
import { UserHelp } from './user-help';
import { VisitAgain, type Visitor } from './visit';
import { VisitorPool } from './visitor-pool';

/** A page that gets its own visit cut short each time must not hold up the run for ever. */
const MOST_INTERRUPTIONS = 6;

export interface SiteServices {
  context: RunContext;
  pacer: Pacer;
  prompter: Prompter;
  throttle: Throttle;
  /** Aborts when the user skips the site. */
  skipped: AbortSignal;
  createVisitor(): Visitor;
}

/** The crawl of one site, and the parts that its visits share. */
export class SiteCrawl {
  readonly context: RunContext;
  readonly dispatcher: Dispatcher;
  readonly admission: Admission;
  readonly requester: Requester;
  readonly outcomes: Outcomes;
  readonly signIn: SignInWatch;
  readonly help: UserHelp;
  readonly traps: Traps;
  readonly explorer: Explorer;
  readonly hints: Hints;
  private readonly frontier: Frontier;
  private readonly pool: VisitorPool;
  private readonly interruptions = new Map<string, number>();

  constructor(
    { context, pacer, prompter, throttle, skipped, createVisitor }: SiteServices,
    private readonly index: number,
  ) {
    const { ledger } = context.keeper;
    const frontier = new Frontier(ledger, index);
    const dispatcher = new Dispatcher(context, frontier, throttle, skipped);
    const admission = new Admission(context, index, (entry) => {
      frontier.offer(entry);
      dispatcher.wake();
    });
    const outcomes = new Outcomes(context, admission);
    this.context = context;
    this.frontier = frontier;
    this.dispatcher = dispatcher;
    this.admission = admission;
    this.outcomes = outcomes;
    this.requester = new Requester({ context, pacer, throttle, admission, dispatcher });
    this.signIn = new SignInWatch(ledger.ofSite(index), (keys) => admission.queueAgain(keys));
    this.help = new UserHelp({ context, prompter, admission, outcomes, dispatcher }, index);
    this.pool = new VisitorPool(createVisitor);
    this.traps = new Traps(context.run.settings.allow);
    this.explorer = new Explorer(context, dispatcher.signal);
    this.hints = new Hints(context, () => frontier.size);
  }

  /** Resolves with a notice when the run has to pause. */
  async perform(): Promise<Notice | undefined> {
    const { context, admission, dispatcher, index } = this;
    admission.dropExcluded(context.keeper.ledger.ofSite(index));
    await takeRecordedLinks(context, admission);
    let notice: Notice | undefined;
    try {
      notice = await dispatcher.perform(this.survey(), (entry) => this.attend(entry));
    } finally {
      await this.pool.close();
    }
    const [home] = context.sites[index]?.startUrls ?? [];
    if (home && !dispatcher.leaving.aborted) await this.hints.conclude(new URL(home).host);
    return notice;
  }

  refresh(): void {
    this.admission.refresh();
    this.admission.dropExcluded(this.context.keeper.ledger.all());
    this.frontier.reload();
    this.dispatcher.wake();
  }

  async live(pictures: boolean): Promise<LiveTab[]> {
    const tabs = await Promise.all([...this.pool.all].map((visitor) => visitor.live?.(pictures)));
    return tabs.filter((tab) => tab !== undefined);
  }

  async withVisitor<Result>(use: (visitor: Visitor) => Promise<Result>): Promise<Result> {
    const visitor = this.pool.acquire();
    try {
      return await use(visitor);
    } finally {
      visitor.rest?.();
      await this.pool.release(visitor, this.dispatcher.capacity);
    }
  }

  /** Reads the sitemaps while the first pages are visited. */
  private async survey(): Promise<void> {
    const { context, dispatcher, index } = this;
    if (context.sites[index]?.surveyed) return;
    // The first visit goes alone, and shows where the site really is.
    await dispatcher.firstVisit;
    const { settings } = context.run;
    const { aliases = [], startUrls = [] } = context.sites[index] ?? {};
    const homes = settings.depth === 0 ? [] : aliases.length > 0 ? aliases : startUrls;
    for (const origin of new Set(homes.map((url) => new URL(url).origin))) {
      this.admission.admit(await this.requester.survey(origin), { depth: 0 });
    }
    await context.keeper.ledger.commit();
    if (dispatcher.leaving.aborted) return;
    await context.updateSite(index, { surveyed: true });
  }

  private async attend(entry: Entry): Promise<void> {
    try {
      await this.withVisitor((visitor) => new PageTask(this, entry, visitor).perform());
    } catch (error) {
      if (error instanceof TabLost) await this.loseControl(entry, error);
      else if (error instanceof VisitAgain) await this.noteInterruption(entry);
      else throw error;
    }
  }

  private async noteInterruption({ key }: Entry): Promise<void> {
    const count = (this.interruptions.get(key) ?? 0) + 1;
    this.interruptions.set(key, count);
    if (count >= MOST_INTERRUPTIONS) await this.giveUp(key, 'every visit to it was cut short');
  }

  /** Without the debugger there is no guard, so the crawl pauses rather than go on. */
  private async loseControl({ key }: Entry, lost: TabLost): Promise<void> {
    const { ledger } = this.context.keeper;
    const latest = ledger.get(key) as Entry;
    if (this.dispatcher.isPaused) return;
    // A page that drives the debugger off each time must not hold up the run for ever.
    if (latest.lostControl && lost.how === 'detached' && latest.outcome === 'queued')
      return this.giveUp(key, 'the browser took the debugger off its tab');
    if (lost.how === 'detached') ledger.put({ ...latest, lostControl: true });
    const cause =
      lost.how === 'refused'
        ? `The browser refused to let Dragline control a tab (${lost.message})`
        : 'Dragline lost control of a tab';
    this.dispatcher.pause({
      kind: 'interrupted',
      text: `${cause}, so the crawl paused. Nothing is lost: resume to go on.`,
    });
  }

  private async giveUp(key: string, detail: string): Promise<void> {
    const entry = this.context.keeper.ledger.get(key);
    if (entry?.outcome !== 'queued') return;
    await this.outcomes.missed(entry, { kind: 'failed', reason: 'capture-error', detail });
  }
}
