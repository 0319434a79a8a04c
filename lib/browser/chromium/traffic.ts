import type { Protocol } from 'devtools-protocol';
import type { Bytes, Exchange, Header } from '../../capture/exchange';
import { leavesGap } from '../network-errors';
import type { OpenRequest, Traffic } from '../tab';
import { bytesOf, headerList, kindOf, lacksQuery, requestSide } from './exchanges';
import type { ChildId, Session } from './session';

/** What the browser holds for a tab until it is read. A larger resource is fetched again. */
const BUFFER_BYTES = 48 * 1024 * 1024;
const MOST_ABANDONED = 20;
const CREDENTIAL_HEADER = /^(cookie|set-cookie|authorization)$/i;

/** A request that is not wanted is neither followed nor read. */
type IsWanted = (sent: Protocol.Network.RequestWillBeSentEvent, isTopDocument: boolean) => boolean;

interface Tracked {
  sent: Protocol.Network.RequestWillBeSentEvent;
  child: ChildId;
  startedAt: number;
  response?: Protocol.Network.Response;
  answeredAt?: number;
  isCached?: boolean;
  /** How much of the body the page has been given. */
  received?: number;
  lateBody?: Promise<Bytes | undefined>;
}

interface Ended {
  isTopDocument: boolean;
  exchange: Promise<Exchange>;
}

/** Turns the debugger's network events into exchanges. */
export class DebuggerTraffic implements Traffic {
  private readonly open = new Map<string, Tracked>();
  /** Cookies come in events of their own. Redaction needs them, to know their values elsewhere. */
  private readonly credentials = new Map<string, { request: Header[]; response: Header[] }>();
  private ended: Ended[] = [];
  private unanswered: string[] = [];
  /** The latest navigations that the tab gave up, as it does one that becomes a download. */
  private abandoned: Tracked[] = [];
  private topFrameId = '';

  /** `isStored` spares reading a cached body again. */
  private constructor(
    private readonly session: Session,
    private readonly isStored: (url: string) => boolean,
    isWanted: IsWanted,
  ) {
    session.on('Network.requestWillBeSent', (sent, child) => {
      const earlier = this.open.get(sent.requestId);
      if (earlier && sent.redirectResponse) {
        this.end({ ...earlier, response: sent.redirectResponse }, async () => ({}));
      }
      if (!sent.request.url.startsWith('http') || sent.type === 'Preflight') return;
      if (!isWanted(sent, this.isTopDocument(sent))) return;
      const lateBody = lacksQuery(sent.request) ? this.readSent(sent.requestId, child) : undefined;
      this.open.set(sent.requestId, { sent, child, startedAt: Date.now(), lateBody });
    });
    session.on('Network.requestWillBeSentExtraInfo', (event) => this.note(event, 'request'));
    session.on('Network.responseReceivedExtraInfo', (event) => this.note(event, 'response'));
    session.on('Network.requestServedFromCache', ({ requestId }) =>
      this.update(requestId, { isCached: true }),
    );
    session.on('Network.responseReceived', ({ requestId, response }, child) =>
      this.update(requestId, { response, child, answeredAt: Date.now() }),
    );
    session.on('Network.dataReceived', ({ requestId, dataLength }) =>
      this.update(requestId, { received: (this.open.get(requestId)?.received ?? 0) + dataLength }),
    );
    session.on('Network.loadingFinished', ({ requestId, encodedDataLength }, child) => {
      const tracked = this.open.get(requestId);
      if (!tracked) return;
      // A page drops a picture that it cannot decode midway, and reports that as the end. Only
      // then does the size on the wire leave out the headers.
      const isDropped = tracked.sent.type === 'Image' && encodedDataLength === tracked.received;
      this.end(tracked, async () =>
        isDropped ? { gap: 'unavailable' } : this.readBody(requestId, child, tracked),
      );
    });
    session.on('Network.loadingFailed', ({ requestId, errorText }) => {
      const tracked = this.open.get(requestId);
      if (tracked) this.fail(tracked, errorText);
    });
  }

  static async watch(
    session: Session,
    isStored: (url: string) => boolean,
    isWanted: IsWanted = () => true,
  ): Promise<DebuggerTraffic> {
    const traffic = new DebuggerTraffic(session, isStored, isWanted);
    const sizes = { maxTotalBufferSize: BUFFER_BYTES, maxResourceBufferSize: BUFFER_BYTES };
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.onEveryTarget((child) =>
        Promise.all([
          session.send('Network.enable', {}, child),
          // Without this, bodies are lost at a navigation and legacy encodings come back altered.
          session.send('Network.configureDurableMessages', sizes, child),
        ]),
      ),
    ]);
    traffic.topFrameId = frameTree.frame.id;
    return traffic;
  }

  isTopFrame(frameId: string | undefined): boolean {
    return frameId === this.topFrameId;
  }

  pending(): OpenRequest[] {
    return [...this.open.values()].map(({ sent, response, startedAt, answeredAt }) => ({
      url: sent.request.url,
      // The end of a shared worker's script is reported to that worker alone, so none waits for it.
      kind: sent.loaderId === '' && sent.type === 'Script' ? 'other' : kindOf(sent.type),
      startedAt,
      answeredAt,
      isTopDocument: this.isTopDocument(sent),
      isStream: sent.type === 'EventSource' || response?.mimeType === 'text/event-stream',
      isMultiplexed: /^h[23]/.test(response?.protocol ?? ''),
    }));
  }

  take(): Promise<Exchange[]> {
    return Promise.all(this.ended.splice(0).map(({ exchange }) => exchange));
  }

  takeUnanswered(): string[] {
    return this.unanswered.splice(0);
  }

  /** The browser goes on collecting the body of a navigation that became a download. */
  async readDownload(url: string): Promise<Bytes | undefined> {
    const tracked = this.abandoned.findLast(({ sent }) => sent.request.url === url);
    return tracked && (await this.readBody(tracked.sent.requestId, tracked.child, tracked)).body;
  }

  /** Drops what belongs to the documents before the one named. Their own responses may stay. */
  forgetBefore(loaderId: string | undefined, { keepDocuments }: { keepDocuments: boolean }): void {
    this.ended = this.ended.filter(({ isTopDocument }) => keepDocuments && isTopDocument);
    this.unanswered = [];
    for (const [id, { sent }] of this.open) if (sent.loaderId !== loaderId) this.open.delete(id);
    for (const id of this.credentials.keys()) if (!this.open.has(id)) this.credentials.delete(id);
  }

  /** Ends the requests of other documents than the one named. A reply that nobody read never ends. */
  endBefore(loaderId: string | undefined): void {
    for (const tracked of this.open.values()) {
      if (tracked.sent.loaderId === loaderId || !tracked.response) continue;
      this.end(tracked, async () => ({ gap: 'unavailable' }));
    }
  }

  /** Corrects the record of a request that was changed on its way out. */
  amend(requestId: string, change: Partial<Protocol.Network.Request>): void {
    Object.assign(this.open.get(requestId)?.sent.request ?? {}, change);
  }

  private isTopDocument({ type, frameId }: Tracked['sent']): boolean {
    return type === 'Document' && this.isTopFrame(frameId);
  }

  private update(requestId: string, change: Partial<Tracked>): void {
    Object.assign(this.open.get(requestId) ?? {}, change);
  }

  private note(
    { requestId, headers }: { requestId: string; headers: Protocol.Network.Headers },
    side: 'request' | 'response',
  ): void {
    const found = headerList(headers).filter(([name]) => CREDENTIAL_HEADER.test(name));
    if (found.length === 0) return;
    const noted = this.credentials.get(requestId) ?? { request: [], response: [] };
    noted[side].push(...found);
    this.credentials.set(requestId, noted);
  }

  private fail(tracked: Tracked, error: string): void {
    const { sent, response } = tracked;
    if (!response && !this.isTopDocument(sent) && leavesGap(kindOf(sent.type), error))
      this.unanswered.push(sent.request.url);
    if (response && sent.type === 'Document')
      this.abandoned = [...this.abandoned, tracked].slice(-MOST_ABANDONED);
    const isEmpty = response?.status === 204 || sent.request.method === 'HEAD';
    this.end(tracked, async () => (isEmpty ? {} : { gap: 'truncated' }));
  }

  private end(tracked: Tracked, content: () => Promise<Pick<Exchange, 'body' | 'gap'>>): void {
    const { sent, response, startedAt, answeredAt } = tracked;
    const credentials = this.credentials.get(sent.requestId);
    this.open.delete(sent.requestId);
    this.credentials.delete(sent.requestId);
    if (!response) return;
    const kind = kindOf(sent.type);
    const isCached = tracked.isCached || response.fromDiskCache;
    if (isCached && kind !== 'document' && kind !== 'data' && this.isStored(response.url)) return;

    const isTopDocument = this.isTopDocument(sent);
    const request = requestSide(sent.request);
    const exchange = Promise.all([content(), tracked.lateBody]).then(
      ([body, requestBody = request.requestBody]): Exchange => ({
        ...request,
        requestBody,
        ...body,
        requestHeaders: [...request.requestHeaders, ...(credentials?.request ?? [])],
        kind,
        status: response.status,
        statusText: response.statusText,
        headers: [...headerList(response.headers), ...(credentials?.response ?? [])],
        mimeType: response.mimeType.toLowerCase(),
        startedAt,
        isTopDocument,
        waitedMs: answeredAt && answeredAt - startedAt,
      }),
    );
    this.ended.push({ isTopDocument, exchange });
  }

  private readSent(requestId: string, child: ChildId): Promise<Bytes | undefined> {
    return this.session.send('Network.getRequestPostData', { requestId }, child).then(
      ({ postData, base64Encoded }) => bytesOf(postData, base64Encoded),
      () => undefined,
    );
  }

  private async readBody(
    requestId: string,
    child: ChildId,
    { response }: Tracked,
  ): Promise<Pick<Exchange, 'body' | 'gap'>> {
    if (response?.status === 204) return {};
    try {
      const read = await this.session.send('Network.getResponseBody', { requestId }, child);
      return { body: bytesOf(read.body, read.base64Encoded) };
    } catch {
      return { gap: 'unavailable' };
    }
  }
}
