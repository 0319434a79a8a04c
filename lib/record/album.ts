import { verdictOnError } from '../browser/network-errors';
import { tokensOf } from '../capture/compare/tokens';
import type { Bytes, Exchange } from '../capture/exchange';
import { linksOfVisit } from '../crawl/discovery/visit-links';
import { normalizeUrl, urlKey } from '../crawl/identity';
import type { PostBody } from '../crawl/link';
import type { Verdict } from '../crawl/reasons';
import type { RunContext } from '../run/activity';
import type { Entry } from '../store/records';
import { FoundLinks } from './found-links';
import type { RecordedState } from './frames';
import { KeptVersions } from './kept-versions';
import { Pdfs } from './pdfs';
import { postOf, type SavedFile, SavedFiles } from './saved-files';

type NewEntry = Omit<Entry, 'runId' | 'order'>;

const BARE_ERROR = verdictOnError('ERR_HTTP_RESPONSE_CODE_FAILURE');

export interface Offer extends RecordedState {
  exchanges: Promise<Exchange[]>;
  /** Requests that the page made while its traffic was not being read, or that failed. */
  unseen: string[];
  /** Called only for a state that is kept. */
  screenshot?(): Promise<Bytes | undefined>;
}

/** Judges the states of all recorded tabs, one at a time, and stores those worth keeping. */
export class Album {
  readonly versions: KeptVersions;
  private readonly atLimit = new Set<string>();
  private work: Promise<void> = Promise.resolve();
  private readonly links: FoundLinks;
  private readonly pdfs: Pdfs;
  private readonly savedFiles: SavedFiles;

  constructor(
    private readonly context: RunContext,
    private readonly on: { failure(error: unknown): void; pageLimit(): void },
  ) {
    this.versions = new KeptVersions(context);
    this.pdfs = new Pdfs(context);
    this.savedFiles = new SavedFiles(context);
    this.links = new FoundLinks(context.keeper.ledger);
  }

  has(url: string): boolean {
    return this.context.keeper.ledger.get(this.keyOf(url))?.outcome === 'captured';
  }

  isAtLimit(url: string): boolean {
    return this.atLimit.has(this.keyOf(url));
  }

  offer(offer: Offer): Promise<void> {
    return this.inTurn(() =>
      this.judge({ ...offer, exchanges: this.keepShownPdfs(offer.exchanges) }),
    );
  }

  keepResponses(taken: Promise<Exchange[]>): Promise<void> {
    return this.inTurn(() => this.keepShownPdfs(taken).then((rest) => this.storeResponses(rest)));
  }

  /** Returns the other responses. */
  private async keepShownPdfs(taken: Promise<Exchange[]>): Promise<Exchange[]> {
    const rest: Exchange[] = [];
    for (const exchange of await taken) {
      if (!this.has(exchange.url) && this.pdfs.holdIfShown(exchange))
        await this.keepPdf(exchange.url);
      else rest.push(exchange);
    }
    return rest;
  }

  /** A page that did not load. If the user gets there after all, its capture replaces this. */
  missed(url: string, verdict: Verdict): Promise<void> {
    return this.inTurn(() => this.fail(this.entryFor(url), verdict));
  }

  /** Whether a recorded tab was seen to ask for the file at `url`. */
  hasSeenFile(url: string): boolean {
    return !!this.savedFiles.seen(url);
  }

  /** Stores a download, or else lists it. */
  async keepDownload(saved: SavedFile): Promise<void> {
    const seen = this.savedFiles.seen(saved.url);
    // Outside the turn, because pages are not to wait for a second request.
    const file = await this.savedFiles.read(saved);
    return this.inTurn(async () => {
      // A data: URL is the file itself.
      const url = saved.url.replace(/^(data:[^,]*,).*/s, `$1${encodeURIComponent(saved.name)}`);
      const entry = this.entryFor(url, seen && postOf(seen));
      if (file) return this.keepFile(entry, file);
      const detail = this.context.keeper.redactor.text(saved.name) || 'it did not finish';
      return this.fail(entry, { reason: 'download-unread', detail });
    });
  }

  settled(): Promise<void> {
    return this.work;
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.work = this.work
      .then(() => (this.context.aborted.aborted ? undefined : step()))
      .catch(this.on.failure);
    return this.work;
  }

  private keyOf(url: string, post?: PostBody): string {
    return this.context.keeper.redactor.key(urlKey(normalizeUrl(url) ?? url, post));
  }

  private entryFor(address: string, post?: PostBody): NewEntry {
    const { keeper, run } = this.context;
    const url = keeper.redactor.url(normalizeUrl(address) ?? address);
    return {
      key: this.keyOf(address, post),
      url,
      ...(post && { post: keeper.redactor.post(post) }),
      // Its secret is kept nowhere, so a retry must not send the stand-in.
      ...(url !== (normalizeUrl(address) ?? address) && { hasPrivateTarget: true }),
      site: run.site,
      depth: 0,
      source: 'recorded',
      outcome: 'captured',
      tries: 1,
    };
  }

  private async fail(entry: NewEntry, verdict: Verdict): Promise<void> {
    const { ledger } = this.context.keeper;
    if (ledger.get(entry.key)?.outcome === 'captured') return;
    ledger.put({ ...entry, ...verdict, outcome: 'failed' });
    this.context.log('error', `Failed ${entry.url}: ${verdict.detail}`);
    await ledger.commit();
  }

  private async keepPdf(url: string): Promise<void> {
    if (this.has(url)) return;
    const file = await this.pdfs.fetch(url);
    const entry = this.entryFor(url);
    const detail = 'the PDF could not be fetched a second time';
    return file
      ? this.keepFile(entry, file)
      : this.fail(entry, { reason: 'capture-error', detail });
  }

  private async keepFile(entry: NewEntry, file: Exchange): Promise<void> {
    const { keeper, run } = this.context;
    const isNew = keeper.ledger.get(entry.key)?.outcome !== 'captured';
    if (isNew && keeper.ledger.captured >= run.settings.maxPages) return this.on.pageLimit();
    await keeper.keep([{ key: entry.key, file, exchanges: [file] }], () => {
      keeper.ledger.put({ ...entry, status: file.status });
    });
    this.context.log('info', `Captured ${entry.url}`);
  }

  private worthStoring(taken: Exchange[]): Exchange[] {
    return this.pdfs.withoutViewers(this.savedFiles.withoutStubs(taken));
  }

  private async storeResponses(taken: Exchange[]): Promise<void> {
    const { keeper } = this.context;
    const exchanges = this.worthStoring(taken);
    await (exchanges.length > 0 ? keeper.keep([{ exchanges }]) : keeper.redactor.flush());
  }

  private async judge(offer: Offer): Promise<void> {
    const { keeper, run } = this.context;
    const { reading, cause, status } = offer;
    const exchanges = this.worthStoring(await offer.exchanges);
    keeper.redactor.learn({ exchanges, secrets: reading.secrets });
    // Stored versions are redacted, so only a redacted state can equal one.
    const tokens = tokensOf(keeper.redactor.snapshot(reading.snapshot), offer.restless);
    const entry = this.entryFor(reading.url);
    if (offer.isBareError)
      return this.storeResponses(exchanges).then(() => this.fail(entry, BARE_ERROR));
    const isNewPage = !this.has(reading.url);
    if (isNewPage && keeper.ledger.captured >= run.settings.maxPages) return this.on.pageLimit();
    if (offer.isPdf) return this.storeResponses(exchanges).then(() => this.keepPdf(reading.url));

    const versions = await this.versions.of(entry.key);
    const judgement = versions.judge(tokens, cause);
    const visit = { reading, exchanges, status, finalUrl: reading.url, links: [] };
    this.links.add(entry.url, linksOfVisit({ ...visit, kind: 'page' }, run.settings));
    if (!judgement.keep) {
      if (judgement.why === 'limit') await this.reportLimit(entry);
      return this.storeResponses(exchanges);
    }

    const delivered = new Set(exchanges.map(({ url }) => url));
    const unfinished = [...new Set(offer.unseen)].filter(
      (url) => !delivered.has(url) && !keeper.isStored(keeper.redactor.url(url)),
    );
    const { difference } = judgement;
    const state = {
      reading,
      status,
      exchanges,
      difference,
      unfinished,
      screenshot: await offer.screenshot?.(),
    };
    await keeper.keep([{ key: entry.key, ...state }], () => {
      keeper.ledger.put({ ...entry, status, title: keeper.redactor.text(reading.title) });
    });
    versions.add(tokens, cause);
    if (cause === 'screen') this.atLimit.delete(entry.key);
    this.context.log('info', `Captured ${isNewPage ? '' : 'a new version of '}${entry.url}`);
  }

  private async reportLimit({ key, url }: Pick<Entry, 'key' | 'url'>): Promise<void> {
    if (this.atLimit.has(key)) return;
    this.atLimit.add(key);
    const { maxDuplicates } = this.context.run.settings;
    const text = `${url} has reached its limit of ${maxDuplicates} versions. Capture now still adds one.`;
    this.context.log('warning', text);
    await this.context.notify({ kind: 'hint', text });
  }
}
