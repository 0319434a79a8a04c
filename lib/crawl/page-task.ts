import type { Entry } from '../store/records';
import { apiOfVisit } from './discovery/loaded-apis';
import { isSentOnce, shouldRetry } from './retry';
import { isTwin } from './scope';
import { type Arrival, isWall, textOfSignInPage } from './sign-in-page';
import type { SiteCrawl } from './site-crawl';
import { type MissedVisit, type PageVisit, VisitAgain, type Visitor } from './visit';

const DISCARDED: MissedVisit = { kind: 'skipped', reason: 'secret-discarded' };

/** Takes one claimed entry to its outcome, or leaves it queued for another try. */
export class PageTask {
  readonly signIns: number;

  constructor(
    private readonly site: SiteCrawl,
    public entry: Entry,
    readonly visitor: Visitor,
  ) {
    this.signIns = site.help.signIns;
  }

  async perform(): Promise<void> {
    const { site } = this;
    const { ledger } = site.context.keeper;
    const refusal = await this.lastCheck();
    if (refusal) return site.outcomes.missed(this.entry, refusal);

    const arrival = await this.arrive(this.entry, this.visitor, {
      beforeSending: () => this.beginTry(),
    });
    const checks = arrival.visit.remote?.worker;
    const access = await site.signIn.judge(arrival, (key) =>
      site.withVisitor((spare) => this.arrive(ledger.get(key) as Entry, spare, { checks })),
    );
    if (access === 'wall' && this.mayBeBetweenHops(arrival)) return this.leaveQueued();
    if (access !== 'open') {
      const isLost = access === 'lost' || (await this.isOpenToOthers(arrival));
      return site.help.meetSignIn(this, arrival.visit, isLost);
    }
    await this.conclude(arrival);
    site.signIn.noteConcluded(arrival.key);
  }

  /** On a busy machine a sign-on server's page can look finished just before it posts itself back. */
  private mayBeBetweenHops({ visit, isInScope }: Arrival): boolean {
    const isFirstTry = this.entry.tries === 1 && !isSentOnce(this.entry);
    return isFirstTry && !isInScope && visit.kind === 'page' && !visit.reading.asksForSignIn;
  }

  /** Each worker has its own sign-in, and a witness that is public does not show that one is bad. */
  private async isOpenToOthers({ visit: { remote } }: Arrival): Promise<boolean> {
    const { crew } = this.site.context;
    if (!crew || !remote || isSentOnce(this.entry)) return false;
    for (const checks of crew.othersThan(remote.worker)) {
      const again = await this.arrive(this.entry, this.visitor, { checks });
      const { visit } = again;
      const isShown = 'exchanges' in visit && visit.status < 400 && again.isInScope;
      if (isShown && !isWall(again) && textOfSignInPage(visit) === undefined) return true;
    }
    return false;
  }

  private leaveQueued(): void {
    const { ledger } = this.site.context.keeper;
    ledger.put({ ...(ledger.get(this.entry.key) as Entry), tries: this.entry.tries });
  }

  /** What can only be known about an entry when its turn has come. */
  private async lastCheck(): Promise<MissedVisit | undefined> {
    const { site, entry } = this;
    if (isSentOnce(entry) && entry.tries > 0) {
      const detail = 'it was interrupted, and may have had its effect, so it is not sent again';
      return { kind: 'failed', reason: 'network-error', detail };
    }
    const { url } = (await site.admission.targetOf(entry)) ?? {};
    if (!url) return DISCARDED;
    if (entry.approved) return undefined;
    if (!(await site.requester.rules.allows(url))) return { kind: 'skipped', reason: 'robots' };
    const verdict = site.traps.check(url);
    return verdict && { kind: 'skipped', ...verdict };
  }

  /** While its request waited for its turn, the entry may have been excluded or seen to be a command. */
  private async beginTry(): Promise<void> {
    const { ledger } = this.site.context.keeper;
    const latest = ledger.get(this.entry.key) as Entry;
    if (latest.outcome !== 'queued') throw new VisitAgain();
    this.entry = { ...latest, tries: latest.tries + 1 };
    if (!isSentOnce(latest)) return;
    ledger.put(this.entry);
    await ledger.commit();
  }

  private async arrive(
    entry: Entry,
    visitor: Visitor,
    { beforeSending, checks }: { beforeSending?(): Promise<void>; checks?: string },
  ): Promise<Arrival> {
    const { admission, requester, outcomes } = this.site;
    const target = await admission.targetOf(entry);
    if (!target) throw new Error(`${entry.url} cannot be requested, as its secret is gone.`);
    const request = { ...target, foundOn: entry.foundOn, entry, checks };
    const visit = await requester.page(visitor, request, beforeSending);
    const finalUrl = visit.kind === 'page' ? visit.reading.url : (visit.finalUrl ?? target.url);
    const isInScope = (): boolean => !admission.scope.check(finalUrl);
    const isElsewhere = !admission.scope.hasHost(finalUrl);
    if (entry.source === 'start' && isElsewhere && isTwin(target.url, finalUrl)) {
      await admission.addAlias(finalUrl);
    }
    const isRedirected = outcomes.keyOf(finalUrl, visit) !== entry.key && !entry.post;
    return { key: entry.key, visit, finalUrl, isRedirected, isInScope: isInScope() };
  }

  private async conclude(arrival: Arrival): Promise<void> {
    const { site, entry } = this;
    const { visit } = arrival;
    if (visit.kind !== 'page' && visit.kind !== 'file') return this.miss(visit);
    const { finalUrl, status } = visit;
    if (!arrival.isInScope) return this.leftScope(arrival.finalUrl);
    // A GraphQL endpoint answers a bare GET with an error that gives it away.
    const isEndpoint = status >= 400 && site.context.run.settings.detectApis && apiOfVisit(visit);
    if (status >= 400 && !isEndpoint)
      return this.miss({ kind: 'failed', reason: 'http-error', status, finalUrl });
    if (visit.kind === 'file') return site.outcomes.captured(entry, visit);

    site.signIn.noteOpen(entry, arrival);
    site.traps.observe(finalUrl, visit.reading);
    await this.explore(visit);
    await site.outcomes.captured(entry, visit);
    await site.hints.observe(visit, this.visitor);
    await site.help.offerForms(this, visit);
  }

  private async explore(visit: PageVisit): Promise<void> {
    const { site, entry, visitor } = this;
    // Exploring loads a page again.
    if (!site.context.run.settings.explore || isSentOnce(entry)) return;
    const target = await site.admission.targetOf(entry);
    if (target)
      await site.explorer.explore(visitor, visit, () => site.requester.page(visitor, target));
  }

  private async leftScope(finalUrl: string): Promise<void> {
    const { site, entry } = this;
    const { host } = new URL(finalUrl);
    const isElsewhere = !site.admission.scope.hasHost(finalUrl);
    if (entry.source === 'start' && isElsewhere) {
      const text = `${entry.url} leads to ${host}. Include that domain to capture it.`;
      await site.context.notify({ kind: 'hint', text });
    }
    const verdict = isElsewhere
      ? ({ reason: 'redirected-out-of-scope', detail: host } as const)
      : ({ reason: 'redirected-out-of-directory' } as const);
    return site.outcomes.missed(entry, { kind: 'skipped', ...verdict, finalUrl });
  }

  private async miss(miss: MissedVisit): Promise<void> {
    const { site, entry } = this;
    const { run } = site.context;
    site.requester.heed(entry.url, miss, entry.tries);
    if (!shouldRetry(entry, miss, run.settings.retries)) return site.outcomes.missed(entry, miss);
    this.leaveQueued();
  }
}
