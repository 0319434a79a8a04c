import type { RecordedTab, RecordingBrowser, TabEvent } from '../browser/recording';
import type { OpenRequest } from '../browser/tab';
import type { Cause } from '../capture/compare/versions';
import type { Bytes } from '../capture/exchange';
import { veiledScreenshot } from '../capture/screenshot';
import { orAbort, sleep } from '../crawl/wait';
import type { Report, Urgency } from '../page/watch/messages';
import type { RecordedTabState } from '../protocol/messages';
import type { RunContext } from '../run/activity';
import type { Album } from './album';
import { Frames, type RecordedState } from './frames';
import type { SiteScope } from './site-scope';

/** A page that shows a dialog answers nothing until that is closed. */
const ANSWER_MS = 10_000;
/** For the other frames of a page that is being left to report too. */
const PARTING_MS = 50;
/** A request that takes longer is no part of the state that the page is working towards. */
const REQUEST_MS = 2000;
const LOOK_INTERVAL_MS = 200;
/** Responses that change nothing on the page are stored after this long. */
const RESPONSES_MS = 3000;

const CAUSES: Record<'form' | 'user' | 'page', Cause> = {
  form: 'screen',
  user: 'user',
  page: 'page',
};

const inTime = <Result>(work: Promise<Result>): Promise<Result | undefined> =>
  orAbort(work, AbortSignal.timeout(ANSWER_MS)).catch(() => undefined);

export interface RecorderParts {
  context: RunContext;
  browser: RecordingBrowser;
  scope: SiteScope;
  album: Album;
}

/** Turns one tab's reports into states, and hands them to the album in order. */
export class TabRecorder {
  private readonly tab: RecordedTab;
  private frames = new Frames();
  /** The frames of the page before, whose last reports may come after the next has begun. */
  private former = new Frames();
  private documentId?: string;
  private asking: Promise<void> = Promise.resolve();
  private isAskQueued = false;
  private busy = 0;
  /** Rises whenever the tab moves on from what it last showed. */
  private moment = 0;
  private isTrafficRead = true;
  private isReleased = false;
  private responsesTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly parts: RecorderParts,
    readonly id: number,
    public url: string,
  ) {
    this.tab = parts.browser.adopt(id, {
      covers: (it) => parts.scope.covers(it),
      isStored: parts.context.keeper.isStored,
      onResponse: () => {
        this.responsesTimer ??= setTimeout(() => this.askSoon(), RESPONSES_MS);
      },
      onTraffic: (isRead) => this.trafficChanged(isRead),
    });
  }

  async start(): Promise<void> {
    await inTime(this.tab.connect());
    await inTime(Promise.all(this.parts.context.tabSetups.map((setup) => setup(this.tab))));
    // A new tab's first page may have come before this recorder did.
    this.url = (await this.parts.browser.urlOf(this.id)) ?? this.url;
    this.refresh();
  }

  /** Takes up the page as it stands, for example when the scope has grown to include it. */
  refresh(): void {
    if (!this.parts.scope.hasHost(this.url)) return;
    // A page that came while this recorder listened says itself when it is ready.
    if (this.documentId) this.tab.callFrames('watch', []).catch(() => {});
    else void this.ask('all');
  }

  handle(event: TabEvent): void {
    if (event.type === 'committed') this.committed(event);
    if (event.type !== 'message') return;
    const { message, frameId, documentId } = event;
    if (message.watch === 'due') {
      this.askSoon();
      return;
    }

    const isFormer =
      frameId === 0 && !!this.documentId && !!documentId && documentId !== this.documentId;
    const frames = isFormer ? this.former : this.frames;
    if (frames.hasFresh(frameId)) this.offer(frames.takeState());
    frames.set(frameId, JSON.parse(message.report) as Report);
    if (!message.isParting) return;
    this.moment++;
    void this.inTurn(async () => {
      await sleep(PARTING_MS, this.parts.context.aborted);
      this.offer(frames.takeState());
    });
  }

  async captureNow(): Promise<void> {
    await this.ask('all', 'demand');
    await this.parts.album.settled();
  }

  /** Hands the album the response behind a download. Gives its bytes if that lacks them. */
  async readDownload(url: string): Promise<Bytes | undefined> {
    const { album, context } = this.parts;
    const { traffic } = this.tab;
    const until = Date.now() + REQUEST_MS;
    while (Date.now() < until && traffic.pending().some((it) => it.url === url))
      await sleep(LOOK_INTERVAL_MS, context.aborted);
    await album.keepResponses(traffic.take());
    return inTime(Promise.resolve(this.tab.readDownload?.(url)));
  }

  async state(): Promise<RecordedTabState> {
    const { album, browser, scope } = this.parts;
    const url = (await browser.urlOf(this.id)) ?? this.url;
    if (!scope.covers(url)) return 'out-of-scope';
    if (album.isAtLimit(url)) return 'at-limit';
    const answers = await inTime(this.tab.callFrames('isUnsaved', []));
    const isUnsaved = answers?.some(({ result, frameId }) => result && frameId === 0);
    return isUnsaved || this.busy > 0 || !album.has(url) ? 'saving' : 'saved';
  }

  /** Keeps what the tab shows last, and lets it go. */
  async release({ isClosed }: { isClosed: boolean }): Promise<void> {
    const { context, album } = this.parts;
    if (isClosed) await sleep(PARTING_MS, context.aborted).catch(() => {});
    else if (!context.aborted.aborted) await this.ask('changed');
    await this.asking;
    this.offer(this.frames.takeState());
    await album.keepResponses(this.tab.traffic.take());
    this.isReleased = true;
    clearTimeout(this.responsesTimer);
    if (!isClosed && this.parts.scope.hasHost(this.url))
      await inTime(this.tab.callFrames('stopWatching', []));
    await this.tab.release();
  }

  private committed({
    frameId,
    documentId,
    url,
    by,
  }: Extract<TabEvent, { type: 'committed' }>): void {
    if (frameId === 0) {
      this.offer(this.frames.takeState());
      [this.former, this.frames] = [this.frames, new Frames()];
      [this.url, this.documentId] = [url, documentId];
      this.moment++;
      this.tab.traffic.takeUnanswered();
      void this.tab.connect();
    } else if (this.frames.hasFresh(frameId)) this.offer(this.frames.takeState());
    this.frames.ascribe(CAUSES[by]);
    if (this.parts.scope.hasHost(this.url)) this.tab.call('watch', [], frameId).catch(() => {});
  }

  private askSoon(): void {
    if (this.isAskQueued) return;
    this.isAskQueued = true;
    void this.ask('due');
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.busy++;
    // A step fails only when the run is cancelled; the album reports its own failures.
    this.asking = this.asking
      .then(() => (this.isReleased ? undefined : step()))
      .catch(() => {})
      .finally(() => this.busy--);
    return this.asking;
  }

  private ask(urgency: Urgency, cause: Cause = 'page'): Promise<void> {
    return this.inTurn(async () => {
      if (urgency === 'due') await this.requestsAnswered();
      this.isAskQueued = false;
      clearTimeout(this.responsesTimer);
      this.responsesTimer = undefined;
      const { frames, tab } = this;
      if (this.parts.scope.hasHost(this.url)) {
        // What made the debugger leave, such as another extension's frame, may have gone.
        await inTime(tab.connect());
        const moment = this.moment;
        const answers = await inTime(tab.callFrames('sendReport', [urgency]));
        if (answers && frames === this.frames)
          frames.keepOnly(answers.map(({ frameId }) => frameId));
        await inTime(frames.keepSheetEdits(tab));
        frames.ascribe(cause);
        await this.offer(frames.takeState(), () => this.screenshot(moment));
      }
      await this.parts.album.keepResponses(tab.traffic.take());
    });
  }

  /** Lets the page get what it has just asked for, so that its half-drawn state is no version. */
  private async requestsAnswered(): Promise<void> {
    const { winding } = this.parts.context;
    const start = Date.now();
    const isAwaited = ({ isStream, startedAt }: OpenRequest): boolean =>
      !isStream && startedAt <= start && Date.now() - startedAt < REQUEST_MS;
    while (!winding.aborted && this.tab.traffic.pending().some(isAwaited)) {
      await sleep(LOOK_INTERVAL_MS, this.parts.context.aborted);
    }
  }

  /** A picture of a later state would be a false record, so there is none if the user moved on. */
  private async screenshot(moment: number): Promise<Bytes | undefined> {
    if (this.parts.context.run.settings.screenshots === 'off' || moment !== this.moment)
      return undefined;
    const picture = await inTime(veiledScreenshot(this.tab));
    const isCurrent = await inTime(this.tab.call('isAsReported', []));
    return isCurrent && moment === this.moment ? picture : undefined;
  }

  private async offer(
    state: RecordedState | undefined,
    screenshot?: () => Promise<Bytes | undefined>,
  ): Promise<void> {
    const { album, scope } = this.parts;
    if (!state || !scope.covers(state.reading.url)) return;
    const { traffic } = this.tab;
    const { readSince = Infinity } = traffic;
    const unseen = state.requests
      .filter(({ startedAt }) => startedAt < readSince)
      .map(({ url }) => url)
      .concat(traffic.takeUnanswered());
    await album.offer({ ...state, unseen, exchanges: traffic.take(), screenshot });
  }

  private trafficChanged(isRead: boolean): void {
    if (isRead === this.isTrafficRead) return;
    this.isTrafficRead = isRead;
    const { context } = this.parts;
    if (isRead) {
      context.log('info', 'Responses are being recorded again');
      return;
    }
    const text =
      "The browser refused Dragline's debugger for a while, as it does beside a password manager's frame. " +
      'Pages were still recorded, and each lists the responses that it lacks.';
    context.log('warning', 'Responses cannot be read for now; pages are still recorded');
    void context.notify({ kind: 'hint', text });
  }
}
