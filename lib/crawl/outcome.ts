import type { Exchange } from '../capture/exchange';
import type { Keepsake } from '../capture/keeper';
import type { RunContext } from '../run/activity';
import type { Entry } from '../store/records';
import type { Admission } from './admission';
import { ceilingOf } from './crew';
import { apiOfVisit, type LoadedApi, loadedApis } from './discovery/loaded-apis';
import { linksOfVisit } from './discovery/visit-links';
import { explain } from './reasons';
import { withoutSignOnHops } from './sign-on-hop';
import type { FileVisit, MissedVisit, PageVisit, Visit } from './visit';

/** Writes what became of visited entries. */
export class Outcomes {
  private readonly apiKeys = new Set<string>();

  constructor(
    private readonly context: RunContext,
    private readonly admission: Admission,
  ) {}

  keyOf(url: string, { remote }: Pick<Visit, 'remote'> = {}): string {
    return remote?.held[url]?.key ?? this.admission.keyOf(url);
  }

  async missed(entry: Entry, miss: MissedVisit, more: Partial<Entry> = {}): Promise<void> {
    const { ledger, redactor } = this.context.keeper;
    const { kind, reason, status } = miss;
    const finalUrl = miss.finalUrl && redactor.url(miss.finalUrl);
    const detail = miss.detail && redactor.text(miss.detail);
    const { url } = ledger.put({
      ...this.latest(entry),
      ...more,
      outcome: kind,
      reason,
      detail,
      status: status || undefined,
      finalUrl: finalUrl === entry.url ? undefined : finalUrl,
    });
    const particulars = [status || '', detail].filter(Boolean).join(', ');
    const why = `${explain(reason).text}${particulars && ` (${particulars})`}`;
    if (kind === 'failed') ledger.log('error', `Failed ${url}: ${why}`);
    else ledger.log('info', `Skipped ${url}: ${why}`);
    await ledger.commit();
  }

  /** Captures a visit under its entry, or under the entry of the URL that it was sent to. */
  async captured(entry: Entry, visit: PageVisit | FileVisit): Promise<void> {
    const { ledger } = this.context.keeper;
    const finalKey = this.keyOf(visit.finalUrl, visit);
    const isRedirected = finalKey !== entry.key && !entry.post;
    const other = isRedirected ? ledger.get(finalKey) : undefined;
    const isListed = other?.outcome === 'captured' || other?.outcome === 'queued';
    if (isRedirected && (isListed || ledger.finalKeys.has(finalKey))) {
      const { finalUrl } = visit;
      // A redirect is no further step away, so this may be the page's shortest path.
      if (other?.outcome === 'queued') {
        const origin = { url: entry.foundOn, depth: entry.depth - 1 };
        const held = visit.remote?.held[finalUrl];
        this.admission.admit([{ url: finalUrl, held, source: 'redirect' }], origin);
      }
      // The hops are kept, so that the old address still leads to the page in a replay.
      const hops = this.ownExchanges(visit).filter(({ status }) => status >= 300 && status < 400);
      await this.context.keeper.keep([{ exchanges: hops }]);
      return this.missed(entry, { kind: 'skipped', reason: 'redirected', finalUrl }, { finalKey });
    }
    const shownKey =
      visit.kind === 'page' && !entry.post ? this.keyOf(visit.reading.url, visit) : finalKey;
    const alias = isRedirected ? finalKey : shownKey;
    const aliased = { ...entry, finalKey: alias === entry.key || entry.post ? undefined : alias };
    if (isRedirected) ledger.finalKeys.add(finalKey);
    await this.keep(aliased, visit);
  }

  /** Captures the page that the user reached by a form on `from`, as a version if it has one. */
  async capturedBehind(from: Entry, visit: PageVisit): Promise<void> {
    const { keeper, run } = this.context;
    const { url } = visit.reading;
    const key = this.keyOf(url);
    const known = keeper.ledger.get(key);
    if (known?.outcome !== 'captured' && keeper.ledger.captured >= run.settings.maxPages) return;
    const found = { key, url, source: 'form', foundOn: from.url, depth: from.depth } as const;
    const { runId, order, site } = from;
    await this.keep(known ?? { ...found, runId, order, site, outcome: 'queued', tries: 1 }, visit);
  }

  private async keep(entry: Entry, visit: PageVisit | FileVisit): Promise<void> {
    const { keeper, run } = this.context;
    const { ledger, redactor } = keeper;
    const { key } = entry;
    const exchanges = this.ownExchanges(visit);
    const keepsakes: Keepsake[] =
      visit.kind === 'file'
        ? [{ key, file: visit.file, exchanges }]
        : [
            { ...visit, key, exchanges },
            ...(visit.states ?? []).map((state) => ({ ...state, key })),
          ];
    const isIncomplete = visit.kind === 'page' && visit.unfinished !== undefined;
    const api = run.settings.detectApis ? apiOfVisit(visit) : undefined;

    await keeper.keep(keepsakes, (loaded) => {
      const shownUrl = visit.kind === 'page' ? visit.reading.url : visit.finalUrl;
      const finalUrl = redactor.url(shownUrl);
      const { url } = ledger.put({
        ...this.latest(entry),
        finalKey: entry.finalKey,
        outcome: 'captured',
        reason: isIncomplete ? 'incomplete' : undefined,
        detail: undefined,
        status: visit.status,
        finalUrl: finalUrl === entry.url ? undefined : finalUrl,
        title: visit.kind === 'page' ? redactor.text(visit.reading.title) : undefined,
        api: api ?? this.latest(entry).api,
        hasSignInForm: (visit.kind === 'page' && visit.reading.asksForSignIn) || undefined,
      });
      if (isIncomplete) ledger.log('warning', `Captured ${url} while it was still loading`);
      else ledger.log('info', `Captured ${url}`);
      this.admission.admit(linksOfVisit({ ...visit, exchanges: loaded }, run.settings), {
        url: shownUrl,
        depth: this.latest(entry).depth,
      });
    });
    if (run.settings.detectApis && visit.kind === 'page') {
      for (const loaded of loadedApis(visit)) await this.keepApi(loaded, entry);
    }
  }

  /** Lists an API that a page's script used, with the answer that the page got. */
  private async keepApi({ url, api, file }: LoadedApi, from: Entry): Promise<void> {
    const { keeper, run } = this.context;
    const { ledger, redactor } = keeper;
    const key = this.keyOf(url);
    if (this.apiKeys.has(key)) return;
    this.apiKeys.add(key);
    const known = ledger.get(key);
    if (known) {
      ledger.put({ ...known, api });
      return ledger.commit();
    }
    // The pages that are being visited have first claim on what the page limit leaves.
    if (ledger.captured + ceilingOf(this.context) >= run.settings.maxPages) return;
    const found = { key, url: redactor.url(url), site: from.site, depth: from.depth + 1 };
    await keeper.keep([{ key, file, exchanges: [] }], () =>
      ledger.put({
        ...found,
        source: 'api',
        foundOn: from.url,
        outcome: 'captured',
        tries: 1,
        status: file.status,
        api,
      }),
    );
  }

  /** The entry may have changed during its visit, and a secret in its URL may be known by now. */
  private latest(entry: Entry): Entry {
    const latest = this.context.keeper.ledger.get(entry.key) ?? entry;
    return { ...this.admission.redactAgain(latest), tries: entry.tries };
  }

  private ownExchanges({ exchanges }: PageVisit | FileVisit): Exchange[] {
    return withoutSignOnHops(exchanges, this.admission.scope, this.context.keeper.redactor);
  }
}
