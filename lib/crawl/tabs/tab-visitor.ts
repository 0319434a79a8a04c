import { type CrawlTab, type CrawlTabOptions, TabLost } from '../../browser/tab';
import { veiledScreenshot } from '../../capture/screenshot';
import type { LiveTab } from '../../protocol/messages';
import type { RunContext } from '../../run/activity';
import { Deadline } from '../deadline';
import type { Throttle } from '../throttle';
import { type Visit, VisitAgain, type Visitor, type VisitRequest } from '../visit';
import { orAbort, sleep } from '../wait';
import { collect, connectionsHeld } from './collect';
import { effortOf } from './effort';
import type { Habits } from './habits';
import { type RefreshTurns, refreshesToken } from './refresh-turns';
import { Settling } from './settle';
import type { SharedSession } from './shared-session';
import type { WholeFiles } from './whole-files';

/** A renderer's memory only grows, so a tab is replaced after this many pages. */
const PAGES_FOR_A_TAB = 250;
/** After the timeout: how long a page gets to show that its scripts still yield. */
const RESPONSE_MS = 5000;
const READING_MS = 90_000;
const LOSS_REPORT_MS = 500;
const PARK_AFTER_MS = 1000;
const TRIES_TO_OPEN = 3;
const TOO_LARGE = Symbol();

/** What the tabs of one site's crawl share. */
export interface TabServices {
  context: RunContext;
  openTab(options: CrawlTabOptions): Promise<CrawlTab>;
  session: SharedSession;
  habits: Habits;
  wholeFiles: WholeFiles;
  refreshTurns: RefreshTurns;
  throttle: Throttle;
}

interface Current {
  url: string;
  deadline: Deadline;
  refresh: ReturnType<RefreshTurns['begin']>;
  /** Calls the visit off, and the tab with it. */
  recall: AbortController;
}

/** Visits pages in one reused tab, and replaces the tab when a page has ruined it. */
export class TabVisitor implements Visitor {
  private opening?: Promise<CrawlTab>;
  private visits = 0;
  private current?: Current;
  private parking?: ReturnType<typeof setTimeout>;
  private connectionsHeld = 0;
  private storage: SharedSession['storage'];
  tab?: CrawlTab;

  constructor(private readonly services: TabServices) {}

  async prepare(): Promise<void> {
    clearTimeout(this.parking);
    const isStale =
      this.visits >= PAGES_FOR_A_TAB || this.storage !== this.services.session.storage;
    if (this.tab && (isStale || this.tab.lost.aborted)) await this.close();
    // Its own stream could take the last connection that the next page needs.
    if (this.connectionsHeld > 0) await this.park();
    this.connectionsHeld = 0;
    this.opening ??= this.open();
    this.tab = await this.opening;
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    const { wholeFiles } = this.services;
    const file = await wholeFiles.visit(request, signal);
    return file ?? wholeFiles.confirm(await this.visitInTab(request, signal), request, signal);
  }

  private async visitInTab(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    await this.prepare();
    const tab = this.tab as CrawlTab;
    const { timeout, timeoutDelay } = this.services.context.run.settings;
    const current = {
      url: request.url,
      deadline: new Deadline((timeout + timeoutDelay) * 1000),
      refresh: this.services.refreshTurns.begin(),
      recall: new AbortController(),
    };
    this.current = current;
    this.visits += 1;
    const cut = AbortSignal.any([signal, tab.lost, current.recall.signal]);
    const settling = new Settling(tab, this.services.habits);
    const startedAt = Date.now();
    try {
      const visit = await this.load(tab, request, settling, current, cut);
      const effort = effortOf(visit, Date.now() - startedAt, settling.pausedMs);
      this.services.throttle.observeEffort(effort);
      return visit;
    } catch (error) {
      // A call fails a moment before the browser reports that its tab is gone.
      await sleep(LOSS_REPORT_MS, cut).catch(() => {});
      const cause = cut.aborted ? cut.reason : error;
      await this.close();
      signal.throwIfAborted();
      if (cause === TOO_LARGE)
        return { kind: 'skipped', reason: 'too-large', finalUrl: settling.landing?.url };
      if (cause instanceof TabLost && cause.how === 'crashed')
        return { kind: 'failed', reason: 'crashed' };
      if (cause instanceof TabLost && cause.how === 'closed') throw new VisitAgain();
      if (cause instanceof TabLost || cause instanceof VisitAgain) throw cause;
      return { kind: 'failed', reason: 'capture-error', detail: (error as Error).message };
    } finally {
      current.deadline.clear();
      current.refresh.end();
      this.current = undefined;
      tab.halt();
    }
  }

  /** A page that is left open goes on polling, and may hold connections that others need. */
  rest(): void {
    this.parking = setTimeout(() => this.park(), this.connectionsHeld > 0 ? 0 : PARK_AFTER_MS);
  }

  async shareSession(): Promise<void> {
    if (this.tab) await this.services.session.takeFrom(this.tab);
    this.storage = this.services.session.storage;
  }

  async live(pictures: boolean): Promise<LiveTab | undefined> {
    const { tab, current } = this;
    if (!tab || !current) return undefined;
    const taking = pictures && orAbort(tab.picture(), AbortSignal.timeout(1500));
    const picture = await Promise.resolve(taking || undefined).catch(() => undefined);
    return { tabId: tab.id, url: this.services.context.keeper.redactor.url(current.url), picture };
  }

  async close(): Promise<void> {
    const { opening } = this;
    clearTimeout(this.parking);
    this.opening = undefined;
    this.tab = undefined;
    this.visits = 0;
    await (await opening?.catch(() => undefined))?.close();
  }

  private async park(): Promise<void> {
    await this.tab?.park().catch(() => this.close());
  }

  /** The user may close a tab as it opens, and the browser opens none while one is being dragged. */
  private async open(triesLeft = TRIES_TO_OPEN): Promise<CrawlTab> {
    try {
      return await this.openOnce();
    } catch (error) {
      if (triesLeft === 1) throw new TabLost('refused', (error as Error).message);
      await sleep(LOSS_REPORT_MS, this.services.context.winding);
      return this.open(triesLeft - 1);
    }
  }

  private async openOnce(): Promise<CrawlTab> {
    const { context, openTab, session } = this.services;
    this.storage = session.storage;
    const tab = await openTab({
      probe: {
        closeDialogs: context.run.settings.closeDialogs || context.run.unattended,
        explore: context.run.settings.explore,
        sessionStorage: this.storage,
        localStorage: session.seed,
      },
      isStored: context.keeper.isStored,
      mustHold: (request) => this.mustHold(request),
      onDialog: () => this.waitForDialog(tab),
    });
    try {
      await Promise.all(context.tabSetups.map((setup) => setup(tab)));
    } catch (error) {
      await tab.close();
      throw error;
    }
    return tab;
  }

  private mustHold(request: Parameters<CrawlTabOptions['mustHold']>[0]): boolean {
    const { current, services } = this;
    // Between visits the page may be left at any moment, and a new token would be lost with it.
    if (!current) return !this.tab?.isWithUser() && refreshesToken(request);
    if (!current.refresh.mustHold(request)) return false;
    services.throttle.observeClash();
    current.recall.abort(new VisitAgain());
    return true;
  }

  /** The page's clock stands still meanwhile, so Pause and Stop cannot wait for the page. */
  private waitForDialog(tab: CrawlTab): () => void {
    const { current } = this;
    const { context } = this.services;
    const goOn = current?.deadline.hold();
    const text = `A dialog waits for your answer on ${current?.url ?? 'a page'}.`;
    const met = context.needUser({ kind: 'prompt', text, tabId: tab.id });
    const answered = Promise.withResolvers<void>();
    orAbort(answered.promise, AbortSignal.any([context.winding, tab.lost]))
      .then(goOn, () => tab.lost.aborted || current?.recall.abort(new VisitAgain()))
      .finally(met);
    return answered.resolve;
  }

  private async load(
    tab: CrawlTab,
    request: VisitRequest,
    settling: Settling,
    { deadline, recall }: Current,
    cut: AbortSignal,
  ): Promise<Visit> {
    const inTime = AbortSignal.any([cut, deadline.passed]);
    const within = (ms: number): AbortSignal => AbortSignal.any([cut, AbortSignal.timeout(ms)]);
    const isLate = await orAbort(
      tab.navigate({
        ...request,
        onProgress: () => deadline.renew(),
        onTooLarge: () => recall.abort(TOO_LARGE),
      }),
      inTime,
    )
      .then(() => settling.until(inTime))
      .then(
        () => false,
        (error) => (deadline.passed.aborted && !cut.aborted ? true : Promise.reject(error)),
      );
    tab.halt();

    const { landing } = settling;
    const responds = (): Promise<unknown> =>
      orAbort(tab.probe({}), within(RESPONSE_MS)).catch(() => cut.throwIfAborted());
    const isLeaving = tab.traffic.pending().some((it) => it.isTopDocument && !it.answeredAt);
    if (!landing || (isLate && (isLeaving || !(await responds())))) {
      await this.close();
      return { kind: 'failed', reason: !landing || isLeaving ? 'timeout' : 'unresponsive' };
    }
    this.connectionsHeld = connectionsHeld(tab);
    this.services.throttle.observeStreams(this.connectionsHeld);
    const visit = await orAbort(collect(tab, landing, settling, isLate), within(READING_MS));
    if (this.current?.refresh.hasRefreshed()) await this.shareSession();
    if (visit.kind === 'page' && this.services.context.run.settings.screenshots === 'all') {
      visit.screenshot = await orAbort(veiledScreenshot(tab), within(READING_MS)).catch(
        () => undefined,
      );
    }
    return visit;
  }
}
