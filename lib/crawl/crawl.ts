import type { LiveTab } from '../protocol/messages';
import type { Activity, Ending, RunContext } from '../run/activity';
import { usableStartUrls } from '../run/new-run';
import { withoutAccount } from './connection/accounts';
import type { Get } from './discovery/robots';
import { surveySite } from './discovery/survey';
import { fetchFor } from './own-requests';
import { Pacer } from './pacer';
import { signInNotice } from './page-task';
import { takeRecordedLinks } from './recorded-links';
import { SiteCrawl } from './site-crawl';
import { SiteRules } from './site-rules';
import { Prompter } from './tabs/prompter';
import { Throttle } from './throttle';
import { type CrawlBrowser, visitorsFor } from './visitors';

/** Automatic capture: takes a run's sites from the top, each with its own scope and queue. */
export class Crawl implements Activity {
  private readonly pacer = new Pacer();
  private readonly prompter: Prompter;
  private site?: SiteCrawl;
  private isSkipping = false;

  constructor(
    private readonly context: RunContext,
    private readonly browser: CrawlBrowser,
  ) {
    this.prompter = new Prompter(context);
  }

  async perform(): Promise<Ending> {
    const { context } = this;
    const { ledger } = context.keeper;
    const startUrls = await usableStartUrls(context.db, context.run);
    for (let index = this.nextSite(); index !== undefined; index = this.nextSite()) {
      if (context.winding.aborted) return 'ended';
      if (ledger.captured >= context.run.settings.maxPages) return this.endAtLimit();
      const notice = await this.crawlSite(index, startUrls[index] ?? []);
      if (notice) return notice;
    }
    return this.endOfQueue();
  }

  refresh(): void {
    this.site?.refresh();
  }

  skipSite(): void {
    this.isSkipping = true;
    this.site?.drop();
  }

  proceed(): void {
    this.prompter.proceed();
  }

  async live(pictures: boolean): Promise<LiveTab[]> {
    return this.site?.live(pictures) ?? [];
  }

  /** The first site that has something queued, or that has not been begun. */
  private nextSite(): number | undefined {
    const { run, keeper } = this.context;
    const queued = new Set(
      keeper.ledger.all().flatMap((it) => (it.outcome === 'queued' ? it.site : [])),
    );
    const index = run.sites.findIndex((site, at) => !site.surveyed || queued.has(at));
    return index < 0 ? undefined : index;
  }

  private async crawlSite(index: number, startUrls: string[]): Promise<Ending | undefined> {
    const { context, pacer, prompter } = this;
    this.isSkipping = false;
    await context.update({ site: index });
    const throttle = new Throttle();
    const get: Get = (url) => this.getFile(url, site);
    const createVisitor = await visitorsFor(context, this.browser, throttle, index);
    const rules = new SiteRules(context, get);
    const site = new SiteCrawl({ context, pacer, prompter, throttle, rules, createVisitor }, index);
    this.site = site;

    site.admission.admit(
      startUrls.map((url) => ({ url: withoutAccount(url), source: 'start' })),
      { depth: -1 },
    );
    site.refresh();
    await takeRecordedLinks(context, site.admission);
    await context.keeper.ledger.commit();
    const notice = await site.perform(this.survey(index, startUrls, site, get));
    this.site = undefined;

    if (this.isSkipping) await this.skipRest(index);
    else if (!site.leaving.aborted) await site.hints.conclude(new URL(startUrls[0] ?? '').host);
    if (!context.aborted.aborted) await context.keeper.ledger.commit();
    return notice;
  }

  /** Reads the sitemaps while the first pages are visited. */
  private async survey(
    index: number,
    startUrls: string[],
    site: SiteCrawl,
    get: Get,
  ): Promise<void> {
    const { settings, sites } = this.context.run;
    if (sites[index]?.surveyed) return;
    // The first visit goes alone, and shows where the site really is.
    await site.firstVisit;
    if (settings.depth > 0) {
      const aliases = this.context.run.sites[index]?.aliases ?? [];
      const homes = aliases.length > 0 ? aliases : startUrls;
      for (const origin of new Set(homes.map((url) => new URL(url).origin))) {
        const { links } = await surveySite(origin, settings, get);
        site.admission.admit(links, { depth: 0 });
      }
    }
    await this.context.keeper.ledger.commit();
    if (!site.leaving.aborted) await this.markSurveyed(index);
  }

  private markSurveyed(index: number): Promise<void> {
    const sites = this.context.run.sites.map((site, at) =>
      at === index ? { ...site, surveyed: true } : site,
    );
    return this.context.update({ sites });
  }

  private async getFile(url: string, site: SiteCrawl): ReturnType<Get> {
    if (site.admission.vetRedirect(url)) return undefined;
    try {
      (await this.pacer.takeTurn(url, this.context.run.settings.delay, site.leaving))();
      return (await fetchFor(this.context, site.leaving)(url, 'other')).at(-1);
    } catch {
      return undefined;
    }
  }

  private async skipRest(index: number): Promise<void> {
    const { ledger } = this.context.keeper;
    for (const entry of ledger.all()) {
      if (entry.site !== index || entry.outcome !== 'queued') continue;
      ledger.put({ ...entry, outcome: 'skipped', reason: 'site-skipped' });
    }
    await this.markSurveyed(index);
  }

  private async endAtLimit(): Promise<Ending> {
    const text = `The page limit of ${this.context.run.settings.maxPages} was reached. Raise it and resume to capture the rest.`;
    this.context.log('warning', text);
    await this.context.notify({ kind: 'page-limit', text });
    return 'ended';
  }

  /** A run that met nothing but a sign-in has not finished: it waits for one. */
  private async endOfQueue(): Promise<Ending> {
    const { ledger } = this.context.keeper;
    const walled = ledger.all().filter(({ reason }) => reason === 'sign-in-needed');
    const [first] = walled;
    if (!first || this.context.winding.aborted) return 'ended';
    if (ledger.captured > 0) {
      const text = 'Some pages need a sign-in. Sign in and retry them to capture them too.';
      await this.context.notify({ kind: 'hint', text });
      return 'ended';
    }
    for (const entry of walled) ledger.put({ ...entry, outcome: 'queued', reason: undefined });
    await ledger.commit();
    return signInNotice(first.url, 'The site asks for a sign-in');
  }
}
