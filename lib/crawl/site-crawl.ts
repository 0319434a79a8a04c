import { TabLost } from '../browser/tab';
import type { LiveTab } from '../protocol/messages';
import type { RunContext } from '../run/activity';
import type { Entry, Notice } from '../store/records';
import { Admission } from './admission';
import { Hints } from './discovery/hints';
import { Explorer } from './explore/explorer';
import { Frontier } from './frontier';
import { Outcomes } from './outcome';
import type { Pacer } from './pacer';
import { PageTask } from './page-task';
import type { Verdict } from './reasons';
import { SignInWatch } from './sign-in-watch';
import type { SiteRules } from './site-rules';
import type { Prompter } from './tabs/prompter';
import type { Throttle } from './throttle';
import { Traps } from './traps';
import { type Visit, VisitAgain, type Visitor, type VisitRequest } from './visit';
import { VisitorPool } from './visitor-pool';

export interface SiteServices {
  context: RunContext;
  pacer: Pacer;
  prompter: Prompter;
  throttle: Throttle;
  rules: SiteRules;
  createVisitor(): Visitor;
}

/** Works through one site's queue, with as many visits at once as the throttle allows. */
export class SiteCrawl {
  readonly context: RunContext;
  readonly pacer: Pacer;
  readonly prompter: Prompter;
  readonly admission: Admission;
  readonly outcomes: Outcomes;
  readonly signIn: SignInWatch;
  readonly traps: Traps;
  readonly explorer: Explorer;
  readonly hints: Hints;
  /** Aborts when visits are to end at once. */
  readonly signal: AbortSignal;
  /** Aborts when nothing new is to be begun, and nobody waited for. */
  readonly leaving: AbortSignal;
  /** Resolves when the site has answered once, or there is nothing to visit. */
  readonly firstVisit: Promise<void>;
  isSigningIn = false;
  signedInAt = 0;

  private readonly frontier: Frontier;
  private readonly pool: VisitorPool<Visitor>;
  private readonly dropping = new AbortController();
  private readonly pausing = new AbortController();
  private readonly visited = Promise.withResolvers<void>();
  private active = 0;
  private waiting = 0;
  private failure?: { error: unknown };
  private wake = (): void => {};

  constructor(
    private readonly services: SiteServices,
    private readonly index: number,
  ) {
    const { context } = services;
    const { ledger } = context.keeper;
    this.firstVisit = this.visited.promise;
    this.context = context;
    this.pacer = services.pacer;
    this.prompter = services.prompter;
    this.frontier = new Frontier(ledger, index);
    this.admission = new Admission(context, index, (entry) => {
      this.frontier.offer(entry);
      this.wake();
    });
    this.outcomes = new Outcomes(context, this.admission);
    this.signIn = new SignInWatch(ledger.all().filter(({ site }) => site === index));
    this.pool = new VisitorPool(services.createVisitor);
    this.signal = AbortSignal.any([context.aborted, this.dropping.signal]);
    this.traps = new Traps(context.run.settings.allow);
    this.explorer = new Explorer(context, this.signal);
    this.hints = new Hints(context, () => this.frontier.size);
    this.leaving = AbortSignal.any([this.signal, context.winding, this.pausing.signal]);
    this.leaving.addEventListener('abort', () => this.wake());
  }

  /** Resolves with a notice when the run has to pause. `survey` adds the sitemaps' entries. */
  async perform(survey: Promise<void>): Promise<Notice | undefined> {
    this.frontier.isSurveying = true;
    survey
      .catch((error) => this.fail(error))
      .finally(() => {
        this.frontier.isSurveying = false;
        this.wake();
      });
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => {
          this.wake = resolve;
        });
        this.dispatch();
        if (this.active === 0) this.visited.resolve();
        if (this.active === 0 && !this.frontier.isSurveying) break;
        await woken;
      }
    } finally {
      await this.pool.close();
    }
    if (this.failure) throw this.failure.error;
    return this.pausing.signal.aborted ? this.pausing.signal.reason : undefined;
  }

  refresh(): void {
    this.admission.refresh();
    this.frontier.reload();
    this.wake();
  }

  /** Ends the visits in flight. Their entries stay queued. */
  drop(): void {
    this.dropping.abort();
  }

  pause(notice: Notice): void {
    this.pausing.abort(notice);
  }

  async live(pictures: boolean): Promise<LiveTab[]> {
    const tabs = await Promise.all([...this.pool.all].map((visitor) => visitor.live?.(pictures)));
    return tabs.filter((tab) => tab !== undefined);
  }

  /** What can only be known about a URL when its turn has come. */
  async lastCheck(url: string): Promise<Verdict | undefined> {
    return (await this.services.rules.allows(url)) ? this.traps.check(url) : { reason: 'robots' };
  }

  /** One request for a page, paced and watched. */
  async request(visitor: Visitor, target: Omit<VisitRequest, 'vetRedirect'>): Promise<Visit> {
    const { throttle, rules } = this.services;
    const { delay, timeout, render } = this.context.run.settings;
    await visitor.prepare?.();
    const delayMs = Math.max(delay, await rules.delayMs(target.url));
    const onSent = await this.pacer.takeTurn(target.url, delayMs, this.leaving);
    if (!render) onSent();
    const company = this.active - this.waiting;
    const vetRedirect = (url: string): Verdict | undefined => this.admission.vetRedirect(url);
    const go = (): Promise<Visit> =>
      visitor.visit({ ...target, vetRedirect, onSent }, this.signal).finally(onSent);
    const visit = await (this.context.passwordWall?.pass(target, go, this.leaving) ?? go());
    const timeoutMs = timeout * 1000;
    const waits = 'exchanges' in visit ? visit.exchanges.map(({ waitedMs = 0 }) => waitedMs) : [];
    if ('reason' in visit && visit.reason === 'timeout') waits.push(timeoutMs);
    if (waits.length > 0) throttle.observe({ company, waitedMs: Math.max(...waits), timeoutMs });
    this.wake();
    return visit;
  }

  async withVisitor<Result>(use: (visitor: Visitor) => Promise<Result>): Promise<Result> {
    const visitor = this.pool.acquire();
    try {
      return await use(visitor);
    } finally {
      visitor.rest?.();
      await this.pool.release(visitor, this.context.run.settings.concurrency + this.waiting + 1);
    }
  }

  async addAlias(url: string): Promise<void> {
    const sites = this.context.run.sites.map((site, index) =>
      index === this.index ? { ...site, aliases: [...site.aliases, new URL('/', url).href] } : site,
    );
    await this.context.update({ sites });
    this.admission.refresh();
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

  /** What was skipped for want of a sign-in gets another try. */
  noteSignIn(): void {
    this.signedInAt = Date.now();
    const { ledger } = this.context.keeper;
    for (const entry of ledger.all()) {
      if (entry.reason !== 'sign-in-needed' || entry.site !== this.index || entry.post) continue;
      this.frontier.offer(ledger.put({ ...entry, outcome: 'queued', reason: undefined, tries: 0 }));
    }
  }

  private dispatch(): void {
    const { concurrency, maxPages } = this.context.run.settings;
    const { ledger } = this.context.keeper;
    const width = this.services.throttle.width(concurrency);
    while (!this.leaving.aborted && !this.isSigningIn && this.active - this.waiting < width) {
      if (ledger.captured + this.frontier.undecided() >= maxPages) return;
      const entry = this.frontier.claim();
      if (!entry) return;
      void this.attend(entry);
    }
  }

  private async attend(entry: Entry): Promise<void> {
    this.active += 1;
    try {
      await this.withVisitor((visitor) => new PageTask(this, entry, visitor).perform());
    } catch (error) {
      if (error instanceof TabLost) await this.loseControl(entry, error);
      else if (
        !(error instanceof VisitAgain) &&
        error !== this.leaving.reason &&
        !this.signal.aborted
      )
        this.fail(error);
    }
    this.visited.resolve();
    this.frontier.release(entry.key);
    this.active -= 1;
    this.wake();
  }

  /** Without the debugger there is no guard, so the crawl pauses rather than go on. */
  private async loseControl(entry: Entry, lost: TabLost): Promise<void> {
    const { ledger } = this.context.keeper;
    const latest = ledger.get(entry.key) as Entry;
    if (this.pausing.signal.aborted) return;
    // A page that drives the debugger off each time must not hold up the run for ever.
    if (latest.lostControl && lost.how === 'detached' && latest.outcome === 'queued') {
      const detail = 'the browser took the debugger off its tab';
      return this.outcomes
        .missed(latest, { kind: 'failed', reason: 'capture-error', detail })
        .catch((error) => this.fail(error));
    }
    if (lost.how === 'detached') ledger.put({ ...latest, lostControl: true });
    const cause =
      lost.how === 'refused'
        ? `The browser refused to let Dragline control a tab (${lost.message})`
        : 'Dragline lost control of a tab';
    this.pause({
      kind: 'interrupted',
      text: `${cause}, so the crawl paused. Nothing is lost: resume to go on.`,
    });
  }

  private fail(error: unknown): void {
    this.failure ??= { error };
    this.drop();
  }
}
