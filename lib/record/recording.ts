import type { Download, RecordingBrowser, TabEvent } from '../browser/recording';
import { InputError } from '../protocol/input-error';
import type { LiveTab, RecordedTabState } from '../protocol/messages';
import type { Activity, Ending, RunContext } from '../run/activity';
import { openingUrl } from '../run/start-urls';
import { readPrivate } from '../store/run-queries';
import { Album } from './album';
import { SiteScope } from './site-scope';
import { type RecorderParts, TabRecorder } from './tab-recorder';

/** Why the recording of a site ends. */
type Turn = 'next-site' | 'wind-down' | 'automatic' | 'page-limit';

/** Manual capture: follows the user through the list's sites, one after another. */
export class Recording implements Activity {
  private readonly parts: RecorderParts;
  /** The one that the user was in last comes last. */
  private readonly tabs = new Map<number, TabRecorder>();
  private readonly closing = new Set<Promise<void>>();
  private readonly downloads = new Set<Promise<void>>();
  private turn = Promise.withResolvers<Turn>();
  private failure?: unknown;
  /** The start URL, until its tab has landed. */
  private opening?: string;
  private firstPageTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly context: RunContext,
    private readonly browser: RecordingBrowser,
  ) {
    const album = new Album(context, {
      failure: (error) => {
        this.failure ??= error;
        this.turn.reject(error);
      },
      pageLimit: () => this.turn.resolve('page-limit'),
    });
    this.parts = { context, browser, album, scope: new SiteScope(context) };
  }

  async perform(): Promise<Ending> {
    const { context } = this;
    context.winding.addEventListener('abort', () => this.turn.resolve('wind-down'));
    while (!context.winding.aborted && context.run.site < context.run.siteCount) {
      const turn = await this.recordSite();
      if (turn === 'automatic') return 'restart';
      if (turn === 'page-limit') {
        const text = `The limit of ${context.run.settings.maxPages} pages was reached. Raise it to go on.`;
        await context.notify({ kind: 'page-limit', text });
      }
      if (turn !== 'next-site' || context.run.site + 1 === context.run.siteCount) break;
      await context.update({ site: context.run.site + 1 });
    }
    return 'ended';
  }

  refresh(): void {
    this.parts.album.versions.forget();
    for (const tab of this.tabs.values()) tab.refresh();
  }

  skipSite(): void {
    this.turn.resolve('next-site');
  }

  async live(): Promise<LiveTab[]> {
    const { redactor } = this.context.keeper;
    return [...this.tabs.values()].map(({ id, url }) => ({ tabId: id, url: redactor.url(url) }));
  }

  goAutomatic(): void {
    this.turn.resolve('automatic');
  }

  async captureNow(): Promise<void> {
    const tab = await this.currentTab();
    if (!tab || (await tab.state()) === 'out-of-scope') {
      throw new InputError('This page is outside the site that is being recorded.');
    }
    await tab.captureNow();
  }

  async stateOf(tabId: number): Promise<RecordedTabState> {
    return (await this.tabs.get(tabId)?.state()) ?? 'not-recorded';
  }

  /** The last to be added may have opened in the background, and windows change without an event. */
  private async currentTab(): Promise<TabRecorder | undefined> {
    const front = await this.browser.frontTab();
    return this.tabs.get(front ?? -1) ?? [...this.tabs.values()].at(-1);
  }

  private async recordSite(): Promise<Turn> {
    const { context, browser } = this;
    this.turn = Promise.withResolvers();
    const openUrl = await this.adoptTabs();
    const stopListening = browser.listen((event) => this.handle(event));
    const stopWatching = browser.watchDownloads((download) => this.follow(download));
    let turn: Turn | undefined;
    let lastTabId: number | undefined;
    try {
      [turn] = await Promise.all([this.turn.promise, this.start(openUrl)]);
    } finally {
      clearTimeout(this.firstPageTimer);
      this.opening = undefined;
      stopWatching();
      await Promise.all(this.downloads);
      lastTabId = (await this.currentTab())?.id;
      const released = [...this.tabs.values()].map((tab) => tab.release({ isClosed: false }));
      await Promise.all([...released, ...this.closing]);
      stopListening();
      this.tabs.clear();
    }
    // The tabs' last states are stored after the turn has come.
    if (this.failure) throw this.failure;
    if (turn === 'next-site') await browser.rememberTabs(context.run.id, []);
    if (turn === 'automatic') {
      context.keeper.ledger.putPrivate('tabId', lastTabId);
      await context.keeper.ledger.commit();
      await context.update({ manual: false });
    }
    return turn;
  }

  /** Takes up the run's open tabs. With none, it makes one and returns the URL to load there. */
  private async adoptTabs(): Promise<string | undefined> {
    const { db, run } = this.context;
    const given = await readPrivate<number>(db, run.id, 'tabId');
    const tabIds = (await this.browser.recallTabs(run.id)) ?? (given === undefined ? [] : [given]);
    for (const id of tabIds) {
      const url = await this.browser.urlOf(id);
      if (url !== undefined) this.add(id, url);
    }
    if (this.tabs.size > 0) return undefined;
    this.add(await this.browser.open(), '');
    return openingUrl(db, run);
  }

  private async start(openUrl: string | undefined): Promise<void> {
    await Promise.all([...this.tabs.values()].map((tab) => tab.start()));
    const [tabId] = this.tabs.keys();
    if (!openUrl || tabId === undefined) return;
    this.opening = openUrl;
    const { timeout, timeoutDelay } = this.context.run.settings;
    const verdict = { reason: 'timeout', detail: `no answer in ${timeout} s` } as const;
    const giveUp = () => this.parts.album.missed(openUrl, verdict);
    this.firstPageTimer = setTimeout(giveUp, 1000 * (timeoutDelay + timeout));
    await this.browser.navigate(tabId, openUrl).catch(async (error) => {
      // Closing the empty tab ends its site, and not the run.
      if ((await this.browser.urlOf(tabId)) !== undefined) throw error;
    });
  }

  private add(id: number, url: string): TabRecorder {
    const tab = new TabRecorder(this.parts, id, url);
    this.tabs.set(id, tab);
    this.remember();
    return tab;
  }

  private remember(): void {
    void this.browser.rememberTabs(this.context.run.id, [...this.tabs.keys()]);
  }

  private handle(event: TabEvent): void {
    const tab = this.tabs.get(event.tabId);
    if (!tab) return;
    if (event.type === 'opened') void this.add(event.openedId, '').start();
    else if (event.type === 'closed') this.closed(tab);
    else if (event.type === 'activated') {
      this.tabs.delete(tab.id);
      this.tabs.set(tab.id, tab);
    } else if (event.type === 'failed') {
      this.landed(event.url);
      if (!this.parts.scope.covers(event.url)) return;
      clearTimeout(this.firstPageTimer);
      void this.parts.album.missed(event.url, event.verdict);
    } else {
      if (event.type === 'committed' && event.url.startsWith('http')) {
        clearTimeout(this.firstPageTimer);
        if (event.frameId === 0) this.landed(event.url, event.by === 'page' ? tab.url : undefined);
      }
      tab.handle(event);
    }
  }

  /** `sentBy` is the page that redirected there by itself. */
  private landed(url: string, sentBy?: string): void {
    const from = this.opening ?? sentBy;
    this.opening = undefined;
    if (from) this.parts.scope.noteRedirect(from, url);
  }

  private follow(download: Download): void {
    // It fails only when the run is cancelled; the album reports its own failures.
    const keeping = this.keep(download)
      .catch(() => {})
      .finally(() => this.downloads.delete(keeping));
    this.downloads.add(keeping);
  }

  /** A download belongs here if a recorded tab asked for it, or was in front as the site began it. */
  private async keep({ url, sources, ended }: Download): Promise<void> {
    const { album, scope } = this.parts;
    const front = this.tabs.get((await this.browser.frontTab()) ?? -1);
    const isOfSite = sources.some(
      (it) => it.startsWith('data:') || scope.covers(it.replace(/^blob:/, '')),
    );
    const end = await ended;
    const bodies = await Promise.all([...this.tabs.values()].map((tab) => tab.readDownload(url)));
    if ((front && isOfSite) || album.hasSeenFile(url))
      await album.keepDownload({ url, ...end, body: bodies.findLast(Boolean) });
  }

  /** It stays listed until it is let go, because its last report may come after the news. */
  private closed(tab: TabRecorder): void {
    const closing = tab.release({ isClosed: true }).finally(() => {
      this.closing.delete(closing);
      this.tabs.delete(tab.id);
      this.remember();
      if (this.tabs.size === 0) this.turn.resolve('next-site');
    });
    this.closing.add(closing);
  }
}
