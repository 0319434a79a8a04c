import type { RunContext } from '../run/activity';
import type { Settings } from '../settings/table';
import type { Entry } from '../store/records';
import { readPrivate } from '../store/run-queries';
import { detached } from '../text/detached';
import { createGuard } from './guard/guard';
import { normalizeUrl, urlKey } from './identity';
import { LIMITS } from './limits';
import type { FoundLink, Target } from './link';
import { compilePatterns } from './patterns';
import { isOutsideScope, type Verdict } from './reasons';
import { isSentOnce } from './retry';
import { createScope } from './scope';

/** Enough to show which domain to include, without storing every outward link of a large site. */
const LISTED_FOR_AN_OUTSIDE_HOST = 25;

/** Where links were found: a page's URL and its depth. */
export interface Origin {
  url?: string;
  depth: number;
}

interface Meeting {
  depth: number;
  label?: string;
  isQueued: boolean;
}

/** Another label can still show that a queued URL is a command. */
function teachesNothing({ label, marks }: FoundLink, depth: number, met?: Meeting): boolean {
  return !!met && met.depth <= depth && (!met.isQueued || (label === met.label && !marks));
}

function rulesOf({ run, sites }: RunContext, site: number) {
  const settings: Settings = run.settings;
  return {
    scope: createScope(sites[site] ?? { startUrls: [], aliases: [] }, settings),
    excludedBy: compilePatterns(settings.exclude),
    guard: createGuard(settings),
  };
}

/** Decides what becomes of each URL that is found for one site, and enters it in the ledger. */
export class Admission {
  private rules: ReturnType<typeof rulesOf>;
  private readonly outsideCounts = new Map<string, number>();
  /** How each URL, as pages spell it, was last met. Most links of most pages teach nothing new. */
  private readonly met = new Map<string, Meeting>();
  private readonly usable = new Map<string, Target>();

  constructor(
    private readonly context: RunContext,
    private readonly site: number,
    private readonly onQueued: (entry: Entry) => void = () => {},
  ) {
    this.rules = rulesOf(context, site);
  }

  get scope(): ReturnType<typeof createScope> {
    return this.rules.scope;
  }

  /** Takes up changed settings. */
  refresh(): void {
    this.rules = rulesOf(this.context, this.site);
  }

  /** Widens the scope to where a start URL's redirect to https or to its www twin led. */
  async addAlias(url: string): Promise<void> {
    const aliases = [...(this.context.sites[this.site]?.aliases ?? []), new URL('/', url).href];
    await this.context.updateSite(this.site, { aliases });
    this.refresh();
  }

  dropExcluded(entries: Entry[]): void {
    for (const entry of entries) {
      const verdict = entry.outcome === 'queued' && !entry.approved && this.exclusion(entry.url);
      if (verdict) this.context.keeper.ledger.put({ ...entry, ...verdict, outcome: 'skipped' });
    }
  }

  queueAgain(keys: string[]): void {
    const { ledger } = this.context.keeper;
    for (const entry of keys.map((key) => ledger.get(key) as Entry)) {
      if (entry.outcome !== 'queued' && !isSentOnce(entry)) this.onQueued(ledger.queueAgain(entry));
    }
  }

  /** Whether a page that is already showing may be kept. */
  wants(url: string): boolean {
    return !this.scope.check(url) && !this.exclusion(url);
  }

  admit(links: FoundLink[], origin: Origin): void {
    const depth = origin.depth + 1;
    const foundOn = origin.url && this.context.keeper.redactor.url(origin.url);
    for (const link of links) {
      const spelling = link.held?.key ?? link.url;
      if (!link.post && teachesNothing(link, depth, this.met.get(spelling))) continue;
      const entry = this.admitOne(link, depth, foundOn);
      if (link.post || entry?.source === 'sitemap') continue;
      this.met.set(spelling, {
        depth,
        label: detached(link.label),
        isQueued: entry?.outcome === 'queued',
      });
    }
  }

  /** Why a link is not to be followed, at whatever depth. */
  verdictOn(link: FoundLink): Verdict | undefined {
    if (link.url.length > LIMITS.urlLength) return { reason: 'url-too-long' };
    const { scope, guard } = this.rules;
    return link.verdict ?? scope.check(link.url) ?? this.exclusion(link.url) ?? guard(link);
  }

  /** What the ledger knows a request by. */
  keyOf(url: string, post?: FoundLink['post']): string {
    return this.context.keeper.redactor.text(urlKey(url, post));
  }

  /** Sign-on hops may leave the scope, so only the exclusions and the guard judge a redirect. */
  vetRedirect(url: string): Verdict | undefined {
    const { ledger } = this.context.keeper;
    // A link's label may have given away what its address does not.
    const { reason, detail, approved } = ledger.get(this.keyOf(url)) ?? {};
    if (approved) return undefined;
    if (reason === 'sign-out' || reason === 'command') return { reason, detail };
    return this.exclusion(url) ?? this.rules.guard({ url, source: 'redirect' });
  }

  /**
   * What to request for an entry, whose own URL and body are redacted. Nothing when that held a
   * secret and the run has ended since.
   */
  async targetOf(entry: Entry): Promise<Target | undefined> {
    const { db, run } = this.context;
    if (!entry.hasPrivateTarget) return { url: entry.url, post: entry.post };
    const name = `target:${entry.key}`;
    return this.usable.get(name) ?? readPrivate<Target>(db, run.id, name);
  }

  /** The entry without the secrets that have become known since it was found. */
  redactAgain(entry: Entry): Entry {
    const { redactor } = this.context.keeper;
    const url = redactor.url(entry.url);
    const redacted = { ...entry, url, foundOn: entry.foundOn && redactor.url(entry.foundOn) };
    if (url === entry.url || entry.hasPrivateTarget) return redacted;
    this.keepUsable(entry.key, { url: entry.url, post: entry.post });
    return { ...redacted, hasPrivateTarget: true };
  }

  private keepUsable(key: string, target: Target): void {
    this.usable.set(`target:${key}`, detached(target));
    this.context.keeper.ledger.putPrivate(`target:${key}`, target);
  }

  private exclusion(url: string): Verdict | undefined {
    const detail = this.rules.excludedBy(url);
    return detail === undefined ? undefined : { reason: 'excluded', detail };
  }

  private judge(link: FoundLink, depth: number): Verdict | undefined {
    return (
      this.verdictOn(link) ??
      (depth > this.context.run.settings.depth ? { reason: 'too-deep' } : undefined)
    );
  }

  private admitOne(found: FoundLink, depth: number, foundOn?: string): Entry | undefined {
    const { ledger, redactor } = this.context.keeper;
    const url = normalizeUrl(found.url);
    if (!url) return undefined;
    const link = { ...found, url };
    const { held } = link;
    const key = held?.key ?? this.keyOf(url, link.post).slice(0, LIMITS.urlLength);
    const known = ledger.get(key);
    if (known && !this.mayImprove(known, depth)) return this.reconsider(known, link, foundOn);
    if (ledger.finalKeys.has(key)) return undefined;

    const verdict = this.judge(link, depth);
    if (isOutsideScope(verdict?.reason) && (known || !this.isWorthListing(url))) return known;
    const shown = {
      url: redactor.url(url).slice(0, LIMITS.urlLength),
      post: link.post && redactor.post(link.post),
    };
    const isChanged = !!held || shown.url !== url || shown.post?.body !== link.post?.body;
    const isDiscarded = link.verdict?.reason === 'secret-discarded';
    const hasPrivateTarget = isChanged || isDiscarded;
    if (isChanged && !isDiscarded) this.keepUsable(key, { url, post: link.post, held });
    const entry = ledger.put({
      ...shown,
      ...(hasPrivateTarget && { hasPrivateTarget }),
      ...(verdict && {
        reason: verdict.reason,
        detail: verdict.detail && redactor.text(verdict.detail),
      }),
      key,
      site: this.site,
      depth,
      source: link.source,
      foundOn,
      outcome: verdict ? 'skipped' : 'queued',
      tries: 0,
    });
    this.onQueued(entry);
    return entry;
  }

  /** Whether being found here, at this depth, could queue an entry or move it up the queue. */
  private mayImprove(known: Entry, depth: number): boolean {
    if (isOutsideScope(known.reason)) return known.site !== this.site;
    if (known.reason === 'secret-discarded') return true;
    const isWaiting = known.outcome === 'queued' && !known.approved && known.tries === 0;
    return (isWaiting || known.reason === 'too-deep') && depth < known.depth;
  }

  /** A later link can show that a queued URL is a command, or that not only a sitemap knows it. */
  private reconsider(known: Entry, link: FoundLink, foundOn?: string): Entry {
    const { ledger, redactor } = this.context.keeper;
    const isWaiting = known.outcome === 'queued' && !known.approved;
    const verdict = isWaiting && (link.label || link.marks) && this.rules.guard(link);
    if (verdict) {
      const detail = verdict.detail && redactor.text(verdict.detail);
      return ledger.put({ ...known, ...verdict, detail, outcome: 'skipped' });
    }
    if (known.source !== 'sitemap' || link.source === 'sitemap') return known;
    return ledger.put({ ...known, source: link.source, foundOn });
  }

  private isWorthListing(url: string): boolean {
    const { host } = new URL(url);
    const count = (this.outsideCounts.get(host) ?? 0) + 1;
    this.outsideCounts.set(host, count);
    return count <= LISTED_FOR_AN_OUTSIDE_HOST;
  }
}
