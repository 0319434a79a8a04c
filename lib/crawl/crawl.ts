import type { LiveTab } from '../protocol/messages';
import type { Activity, Ending, RunContext } from '../run/activity';
import { startUrlsOf } from '../run/start-urls';
import { Admission } from './admission';
import { withoutAccount } from './connection/accounts';
import { Pacer } from './pacer';
import { SiteCrawl } from './site-crawl';
import { Prompter } from './tabs/prompter';
import { Throttle } from './throttle';
import { signInNotice } from './user-help';
import { type CrawlBrowser, visitorsFor } from './visitors';

/** Automatic capture: takes a run's sites from the top, each with its own scope and queue. */
export class Crawl implements Activity {
  private readonly pacer = new Pacer();
  private readonly prompter: Prompter;
  private site?: SiteCrawl;
  /** This many at the top of the list have nothing left, until the user queues something again. */
  private finishedSites = 0;
  private skipping = new AbortController();

  constructor(
    private readonly context: RunContext,
    private readonly browser: CrawlBrowser,
  ) {
    this.prompter = new Prompter(context);
  }

  async perform(): Promise<Ending> {
    const { context } = this;
    await this.queueStartUrls();
    for (let index = this.nextSite(); index >= 0; index = this.nextSite()) {
      if (context.winding.aborted) return 'ended';
      if (context.keeper.ledger.captured >= context.run.settings.maxPages) return this.endAtLimit();
      const notice = await this.crawlSite(index);
      if (notice) return notice;
    }
    return this.endOfQueue();
  }

  refresh(): void {
    this.finishedSites = 0;
    this.site?.refresh();
  }

  skipSite(): void {
    this.skipping.abort();
  }

  proceed(): void {
    this.prompter.proceed();
  }

  async live(pictures: boolean): Promise<LiveTab[]> {
    return this.site?.live(pictures) ?? [];
  }

  /** Those of every site, so that a run which ends early still lists them. */
  private async queueStartUrls(): Promise<void> {
    const { context } = this;
    for (const [index, urls] of (await startUrlsOf(context.db, context.run.id)).entries()) {
      if (context.sites[index]?.surveyed) continue;
      // With its stand-in, a URL that is listed already would have another key.
      const isListed = context.keeper.ledger.ofSite(index).some(({ source }) => source === 'start');
      new Admission(context, index).admit(
        urls
          .filter(({ isRedacted }) => !(isRedacted && isListed))
          .map(({ url, isRedacted }) => ({
            url: withoutAccount(url),
            source: 'start',
            verdict: isRedacted ? { reason: 'secret-discarded' } : undefined,
          })),
        { depth: -1 },
      );
    }
    await context.keeper.ledger.commit();
  }

  /** The first site that has something queued, or that has not been begun. */
  private nextSite(): number {
    const { sites, keeper } = this.context;
    for (; this.finishedSites < sites.length; this.finishedSites += 1) {
      const index = this.finishedSites;
      if (!sites[index]?.surveyed || keeper.ledger.hasQueued(index)) return index;
    }
    return -1;
  }

  private async crawlSite(index: number): Promise<Ending | undefined> {
    const { context, pacer, prompter } = this;
    this.skipping = new AbortController();
    const skipped = this.skipping.signal;
    if (context.run.site !== index) await context.update({ site: index });
    const throttle = new Throttle(context.crew);
    const createVisitor = await visitorsFor(context, this.browser, throttle, index);
    const services = { context, pacer, prompter, throttle, skipped, createVisitor };
    this.site = new SiteCrawl(services, index);
    const notice = await this.site.perform();
    this.site = undefined;

    if (skipped.aborted) await this.skipRest(index);
    if (!context.aborted.aborted) await context.keeper.ledger.commit();
    return notice;
  }

  private async skipRest(index: number): Promise<void> {
    const { ledger } = this.context.keeper;
    for (const entry of ledger.ofSite(index)) {
      if (entry.outcome === 'queued')
        ledger.put({ ...entry, outcome: 'skipped', reason: 'site-skipped' });
    }
    await this.context.updateSite(index, { surveyed: true });
  }

  private async endAtLimit(): Promise<Ending> {
    const text = `The page limit of ${this.context.run.settings.maxPages} was reached. Raise it and resume to capture the rest.`;
    this.context.log('warning', text);
    await this.context.notify({ kind: 'page-limit', text });
    return 'ended';
  }

  /** A run that met nothing but a sign-in has not finished: it waits for one. */
  private async endOfQueue(): Promise<Ending> {
    const { context } = this;
    const { ledger } = context.keeper;
    if (context.winding.aborted) return 'ended';
    const entries = ledger.all();
    if (ledger.captured === 1 && entries.some(({ hasSignInForm }) => hasSignInForm)) {
      const how = context.crew ? 'Give each worker --cookies' : 'Sign in (--sign-in)';
      const text = `The only page captured asks for a sign-in. ${how} and run again.`;
      await context.notify({ kind: 'hint', text });
    }
    const walled = entries.filter(({ reason }) => reason === 'sign-in-needed');
    const [first] = walled;
    if (!first) return 'ended';
    if (ledger.captured > 0) {
      const text = 'Some pages need a sign-in. Sign in and retry them to capture them too.';
      await context.notify({ kind: 'hint', text });
      return 'ended';
    }
    for (const entry of walled) ledger.queueAgain(entry);
    await ledger.commit();
    // The sitemaps were behind the sign-in too.
    const sites = [...new Set(walled.map(({ site }) => site))];
    await Promise.all(sites.map((site) => context.updateSite(site, { surveyed: false })));
    return signInNotice(first.url, 'The site asks for a sign-in');
  }
}
