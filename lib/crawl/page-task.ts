import type { Entry, Notice } from '../store/records';
import { apiOfVisit } from './discovery/loaded-apis';
import { backOffMs, shouldRetry } from './retry';
import { isTwin } from './scope';
import type { Arrival } from './sign-in-watch';
import type { SiteCrawl } from './site-crawl';
import type { MissedVisit, PageVisit, Visitor } from './visit';

/** Takes one claimed entry to its outcome, or leaves it queued for another try. */
export class PageTask {
  private readonly startedAt = Date.now();

  constructor(
    private readonly site: SiteCrawl,
    private entry: Entry,
    private readonly visitor: Visitor,
  ) {}

  async perform(): Promise<void> {
    const { site } = this;
    const { ledger } = site.context.keeper;
    const { url } = await site.admission.targetOf(this.entry);
    const verdict = this.entry.approved ? undefined : await site.lastCheck(url);
    if (verdict) return site.outcomes.missed(this.entry, { kind: 'skipped', ...verdict });
    if (this.entry.post && this.entry.tries > 0) {
      const detail = 'it was interrupted, and a POST is never sent twice';
      return site.outcomes.missed(this.entry, { kind: 'failed', reason: 'network-error', detail });
    }
    const untried = this.entry;
    this.entry = { ...untried, tries: untried.tries + 1 };
    if (this.entry.post) {
      ledger.put(this.entry);
      await ledger.commit();
    }

    const arrival = await this.arrive(this.entry, this.visitor);
    const access = await site.signIn.judge(arrival, (key) =>
      site.withVisitor((spare) => this.arrive(ledger.get(key) as Entry, spare)),
    );
    if (access === 'open') return this.conclude(arrival);
    return this.meetSignIn(arrival, access === 'lost');
  }

  private async arrive(entry: Entry, visitor: Visitor): Promise<Arrival> {
    const { site } = this;
    const target = await site.admission.targetOf(entry);
    const visit = await site.request(visitor, { ...target, foundOn: entry.foundOn });
    const finalUrl = visit.kind === 'page' ? visit.reading.url : (visit.finalUrl ?? target.url);
    const isInScope = (): boolean => !site.admission.scope.check(finalUrl);
    if (entry.source === 'start' && !isInScope() && isTwin(target.url, finalUrl)) {
      await site.addAlias(finalUrl);
    }
    const isRedirected = site.outcomes.keyOf(finalUrl) !== entry.key && !entry.post;
    return { key: entry.key, visit, isRedirected, isInScope: isInScope() };
  }

  private async conclude({ visit, isInScope }: Arrival): Promise<void> {
    const { site, entry } = this;
    if (visit.kind !== 'page' && visit.kind !== 'file') return this.miss(visit);
    const { finalUrl, status } = visit;
    if (!isInScope) return this.leftScope(finalUrl);
    // A GraphQL endpoint answers a bare GET with an error that gives it away.
    const isEndpoint = status >= 400 && site.context.run.settings.detectApis && apiOfVisit(visit);
    if (status >= 400 && !isEndpoint)
      return this.miss({ kind: 'failed', reason: 'http-error', status, finalUrl });

    if (visit.kind === 'page') site.traps.observe(finalUrl, visit.reading);
    if (visit.kind === 'page') await this.explore(visit);
    await site.outcomes.captured(entry, visit);
    if (visit.kind === 'page') await site.hints.observe(visit, this.visitor);
    site.signIn.noteCaptured(entry, visit);
    if (visit.kind === 'page') await this.offerForms(visit);
  }

  private async explore(visit: PageVisit): Promise<void> {
    const { site, entry, visitor } = this;
    // Exploring loads a page again, and a POST is never sent twice.
    if (!site.context.run.settings.explore || entry.post) return;
    const target = await site.admission.targetOf(entry);
    await site.explorer.explore(visitor, visit, () => site.request(visitor, target));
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
    const { context } = site;
    const backOff = backOffMs(miss, entry.tries, Date.now());
    if (backOff !== undefined) {
      site.pacer.backOff(entry.url, backOff);
      context.log(
        'warning',
        `${new URL(entry.url).host} asked for a pause of ${Math.ceil(backOff / 1000)} s`,
      );
    }
    if (!shouldRetry(entry, miss, context.run.settings.retries))
      return site.outcomes.missed(entry, miss);
    const latest = context.keeper.ledger.get(entry.key) as Entry;
    context.keeper.ledger.put({ ...latest, tries: entry.tries });
  }

  /** The entry stays queued when the user signs in, and when the run pauses for that. */
  private async meetSignIn({ visit }: Arrival, isLost: boolean): Promise<void> {
    const { site, entry } = this;
    const { prompter } = site;
    if (site.isSigningIn || site.signedInAt > this.startedAt) return;
    const { tab } = this.visitor;
    const forms = tab && prompter.canAsk ? await prompter.claimForms(tab, 'login') : [];
    if (site.isSigningIn) return;
    const { host } = new URL(visit.finalUrl ?? entry.url);
    const isNew = prompter.claim([`sign-in at ${host}`]).length > 0 || forms.length > 0;
    if (tab && prompter.canAsk && (isLost || isNew)) {
      if (await site.whileSigningIn(() => this.ask(forms, true))) return;
    }
    if (isLost) return site.pause(signInNotice(entry.url, 'The sign-in has expired'));
    const { finalUrl, status } = visit;
    await site.outcomes.missed(entry, {
      kind: 'skipped',
      reason: 'sign-in-needed',
      finalUrl,
      status,
    });
  }

  private async offerForms({ reading }: PageVisit): Promise<void> {
    const { prompter, context } = this.site;
    const { formPrompt } = context.run.settings;
    const { tab } = this.visitor;
    if (!tab || formPrompt === 'off' || (formPrompt === 'login' && !reading.asksForSignIn)) return;
    const forms = await prompter.claimForms(tab, formPrompt);
    if (forms.length === 0) return;
    if (prompter.canAsk) await this.ask(forms, reading.asksForSignIn);
    else context.log('info', `Passed over a form on ${this.entry.url}: there is nobody to ask`);
  }

  /** True when the user went on, to a page that is no sign-in. */
  private async ask(forms: string[], isSignIn: boolean): Promise<boolean> {
    const { site, entry, visitor } = this;
    const isInScope = (url: string): boolean => !site.admission.scope.check(url);
    if (!visitor.tab) return false;
    const question = { tab: visitor.tab, url: entry.url, forms, isSignIn, isInScope };
    const behind = await site.whileWaiting(entry.key, () =>
      site.prompter.ask(question, site.leaving),
    );
    if (!behind || !isInScope(behind.reading.url) || (isSignIn && behind.reading.asksForSignIn))
      return false;
    if (isSignIn) {
      await visitor.shareSession?.();
      site.noteSignIn();
    }
    await site.outcomes.capturedBehind(entry, behind);
    return true;
  }
}

export function signInNotice(url: string, cause: string): Notice {
  return { kind: 'sign-in', text: `${cause}. Sign in to ${new URL(url).host}, then resume.` };
}
