import browser, { type WebRequest } from 'webextension-polyfill';
import { type Exchange, type Header, headerValue } from '../../capture/exchange';
import { withoutFragment } from '../../text/fragment';
import { isCutShort, isStreamType, mimeTypeOf } from '../documents';
import { listen } from '../listen';
import { errorName, leavesGap } from '../network-errors';
import type { OpenRequest, Traffic } from '../tab';
import { type Content, type TapOptions, tapBody } from './body-tap';
import { headerList, kindOf, requestBodyOf, type Sent } from './exchanges';
import type { AwaitedRequest, Loaded } from './in-page/requests';
import { markBroken } from './packed-bodies';
import { recallScripts } from './script-memory';
import { readWorkerAnswer } from './worker-answers';

const UNHEARD = {
  kind: 'data',
  isTopDocument: false,
  isStream: false,
  isMultiplexed: true,
} as const;

type Answer = Pick<WebRequest.OnCompletedDetailsType, 'requestId' | 'statusCode' | 'statusLine'> & {
  responseHeaders?: WebRequest.HttpHeaders;
  fromCache?: boolean;
};

export interface Tracked {
  sent: Sent;
  startedAt: number;
  requestHeaders: Header[];
  response?: Pick<Exchange, 'status' | 'statusText' | 'headers'> & { protocol: string };
  answeredAt?: number;
  /** It came from the cache, and the run has it already. */
  isKnown?: boolean;
  content?: Promise<Content>;
}

/** How a response goes on to the page. */
export interface Course extends TapOptions {
  cancel?: boolean;
  responseHeaders?: WebRequest.HttpHeaders;
}

/** What the owner of a tab's traffic decides and hears. */
export interface Steering {
  isStored(url: string): boolean;
  /** An unwatched request is sent, but neither followed nor read. */
  onRequest(sent: Sent): 'watch' | 'ignore' | 'refuse' | Promise<'refuse'>;
  onResponse?(sent: Sent, status: number, headers: Header[]): Course | undefined;
  onEnd?(sent: Sent, exchange: Exchange | undefined, error?: string): void;
}

function exchangeOf(tracked: Tracked, content: Content): Exchange | undefined {
  const { sent, response, requestHeaders, startedAt, answeredAt } = tracked;
  if (!response) return undefined;
  const { status, statusText, headers } = response;
  return {
    url: withoutFragment(sent.url),
    method: sent.method,
    kind: kindOf(sent),
    requestHeaders,
    requestBody: requestBodyOf(sent, headerValue(requestHeaders, 'content-type')),
    status,
    statusText,
    headers,
    mimeType: mimeTypeOf(headers),
    ...content,
    startedAt,
    isTopDocument: sent.type === 'main_frame',
    waitedMs: answeredAt && answeredAt - startedAt,
  };
}

/** Turns a tab's webRequest events into exchanges. */
export class RequestTraffic implements Traffic {
  private readonly open = new Map<string, Tracked>();
  private ended: Exchange[] = [];
  private unanswered: string[] = [];
  /** Handed to the site's service worker, and heard of no more unless that passes them on. */
  private readonly withWorker = new Map<string, Sent>();
  /** These two are as the probe last reported them. */
  awaitedByPage: AwaitedRequest[] = [];
  loadedByPage: Loaded[] = [];

  constructor(
    tabId: number,
    private readonly steering: Steering,
    until: AbortSignal,
  ) {
    const { webRequest: on } = browser;
    const tab = { urls: ['http://*/*', 'https://*/*'], tabId };
    listen(until, on.onBeforeRequest, (it) => this.begin(it), tab, ['blocking', 'requestBody']);
    listen(until, on.onSendHeaders, (it) => this.noteHeaders(it), tab, ['requestHeaders']);
    listen(until, on.onHeadersReceived, (it) => this.answer(it), tab, [
      'blocking',
      'responseHeaders',
    ]);
    listen(until, on.onBeforeRedirect, (it) => this.noteHandOver(it), tab);
    listen(until, on.onCompleted, (it) => this.complete(it), tab, ['responseHeaders']);
    listen(until, on.onErrorOccurred, (it) => this.fail(it.requestId, it.error), tab);
  }

  pending(): OpenRequest[] {
    // One start time for each request, or a chain of them would be taken for a poll.
    const starts = new Map(this.awaitedByPage.map(({ url, startedAt }) => [url, startedAt]));
    const heard = [...this.open.values()].map(({ sent, response, startedAt, answeredAt }) => ({
      url: withoutFragment(sent.url),
      kind: kindOf(sent),
      startedAt: starts.get(withoutFragment(sent.url)) ?? startedAt,
      answeredAt,
      isTopDocument: sent.type === 'main_frame',
      isStream: isStreamType(mimeTypeOf(response?.headers ?? [])),
      isMultiplexed: /^HTTP\/[23]/.test(response?.protocol ?? ''),
    }));
    const urls = new Set(heard.map(({ url }) => url));
    const unheard = this.awaitedByPage.filter(({ url }) => !urls.has(url));
    // One that the server had left unanswered would be among the heard.
    const answeredAt = Date.now();
    return [...heard, ...unheard.map((request) => ({ ...request, ...UNHEARD, answeredAt }))];
  }

  async take(): Promise<Exchange[]> {
    const unread = [...this.withWorker.values()].filter(({ url }) => !this.steering.isStored(url));
    this.withWorker.clear();
    const answers = await Promise.all(unread.map(readWorkerAnswer));
    const heard = [...this.ended.splice(0), ...answers.flatMap((answer) => answer ?? [])];
    const loaded = new Map(this.loadedByPage.splice(0));
    markBroken(heard, loaded);
    const unheard = new Set(loaded.keys());
    for (const { url } of heard) unheard.delete(url);
    return [...heard, ...recallScripts([...unheard], this.steering.isStored)];
  }

  takeUnanswered(): string[] {
    return this.unanswered.splice(0);
  }

  /** Drops what belongs to the documents before the one named. Their own responses may stay. */
  forgetBefore(requestId?: string): void {
    this.awaitedByPage = [];
    this.loadedByPage = [];
    this.unanswered = [];
    this.ended = this.ended.filter(({ isTopDocument }) => requestId && isTopDocument);
    for (const requests of [this.open, this.withWorker]) {
      for (const id of requests.keys()) if (id !== requestId) requests.delete(id);
    }
  }

  private begin(sent: Sent): WebRequest.BlockingResponseOrPromiseOrVoid {
    // The hops of a redirect share one ID.
    const hop = this.open.get(sent.requestId);
    this.open.delete(sent.requestId);
    this.withWorker.delete(sent.requestId);
    const redirect = hop && exchangeOf(hop, {});
    if (redirect && redirect.status < 400) this.ended.push(redirect);

    const decision = this.steering.onRequest(sent);
    if (typeof decision !== 'string') return decision.then(() => ({ cancel: true }));
    if (decision === 'watch') {
      this.open.set(sent.requestId, { sent, startedAt: Date.now(), requestHeaders: [] });
    }
    return { cancel: decision === 'refuse' };
  }

  private noteHandOver(hop: WebRequest.OnBeforeRedirectDetailsType): void {
    const tracked = this.open.get(hop.requestId);
    if (!tracked || hop.statusCode || hop.redirectUrl !== hop.url) return;
    this.open.delete(hop.requestId);
    this.withWorker.set(hop.requestId, tracked.sent);
  }

  private noteHeaders({ requestId, requestHeaders }: WebRequest.OnSendHeadersDetailsType): void {
    const tracked = this.open.get(requestId);
    if (!tracked) return;
    tracked.requestHeaders = headerList(requestHeaders);
    if (headerValue(tracked.requestHeaders, 'access-control-request-method')) {
      this.open.delete(requestId);
    }
  }

  private noteAnswer(tracked: Tracked, { statusCode, statusLine, responseHeaders }: Answer): void {
    const [protocol = '', , ...words] = statusLine.split(' ');
    const headers = headerList(responseHeaders);
    tracked.response = { status: statusCode, statusText: words.join(' '), headers, protocol };
    tracked.answeredAt ??= Date.now();
  }

  private answer(answer: Answer): WebRequest.BlockingResponse {
    const tracked = this.open.get(answer.requestId);
    if (!tracked) return {};
    this.noteAnswer(tracked, answer);
    const { sent, response: { status = 0, headers = [] } = {} } = tracked;
    const { cancel, responseHeaders, ...tap } =
      this.steering.onResponse?.(sent, status, headers) ?? {};
    if (cancel) {
      this.open.delete(sent.requestId);
      return { cancel };
    }
    const kind = kindOf(sent);
    const isStatic = kind !== 'document' && kind !== 'data';
    tracked.isKnown = answer.fromCache && isStatic && this.steering.isStored(sent.url);
    const isRedirect = status >= 300 && status < 400 && headerValue(headers, 'location');
    const hasBody = !isRedirect && status !== 204 && sent.method !== 'HEAD';
    if (hasBody && !tracked.isKnown && !isStreamType(mimeTypeOf(headers))) this.tap(tracked, tap);
    return responseHeaders ? { responseHeaders } : {};
  }

  private tap(tracked: Tracked, options: TapOptions): void {
    if (tracked.content) return;
    tracked.content = tapBody(tracked.sent.requestId, options);
    void tracked.content.then((content) => {
      // The event that ends a request can lag by 250 ms, and is not needed where the length tells.
      const { status, headers = [] } = tracked.response ?? {};
      const isWhole = String(content.body?.length) === headerValue(headers, 'content-length');
      if ((isWhole && status === 200) || content.gap === 'too-large') this.end(tracked, content);
    });
  }

  private async complete(answer: Answer): Promise<void> {
    const tracked = this.open.get(answer.requestId);
    if (!tracked) return;
    // A 304 has by now become the cached response.
    if (!tracked.response || tracked.response.status === 304) this.noteAnswer(tracked, answer);
    const content = (await tracked.content) ?? {};
    const isShort =
      content.body && isCutShort(content.body.length, tracked.response?.headers ?? []);
    this.end(tracked, isShort ? { gap: 'truncated' } : content);
  }

  private fail(requestId: string, error: string): void {
    const tracked = this.open.get(requestId);
    if (!tracked) return;
    const { sent, response } = tracked;
    if (!response && sent.type !== 'main_frame' && leavesGap(kindOf(sent), error))
      this.unanswered.push(withoutFragment(sent.url));
    const isEmpty = response?.status === 204 || sent.method === 'HEAD';
    this.end(tracked, isEmpty ? {} : { gap: 'truncated' }, errorName(error));
  }

  private end(tracked: Tracked, content: Content, error?: string): void {
    const { sent, isKnown } = tracked;
    if (this.open.get(sent.requestId) !== tracked) return;
    this.open.delete(sent.requestId);
    const exchange = isKnown ? undefined : exchangeOf(tracked, content);
    if (exchange) this.ended.push(exchange);
    this.steering.onEnd?.(sent, exchange, error);
  }
}
