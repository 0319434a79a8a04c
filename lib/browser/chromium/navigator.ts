import { headerValue } from '../../capture/exchange';
import { mayBeEndpoint } from '../../crawl/discovery/api';
import { LIMITS } from '../../crawl/limits';
import type { FoundLink, PostBody } from '../../crawl/link';
import type { Landing, Navigation } from '../tab';
import { headerList } from './exchanges';
import { Gate, isResponse, type PausedRequest } from './gate';
import { isAttachment, mimeTypeOf, readLinkedFile, responseHeaders } from './linked-file';
import type { ChildId, Session } from './session';
import type { DebuggerTraffic } from './traffic';

const WEB_PAGE = /^(text\/html|application\/xhtml\+xml)$/;
const SHOWN_IN_A_FRAME = /^$|^(text|image|video|audio)\/|html|xml$|json$|pdf$/;
const STARTS_LIKE_HTML = /^\s*<(!doctype html|html|head|body|title|script|div|h1|p|a|!--)/i;
const CLOSING_MS = 2000;

/** One navigation of the top frame, through all its redirects. */
interface Attempt {
  id: string;
  url: string;
  status: number;
  retryAfter?: string;
  /** Set when it has ended. */
  landing?: Landing;
  /** It was called off, so the page before it is still there. */
  isAborted?: boolean;
}

/** Follows a crawl tab's top frame: where it goes, where it may not go, and what it gets. */
export class Navigator {
  private attempts: Attempt[] = [];
  private navigation?: Navigation;
  private isFirstRequest = false;
  private changed = (): void => {};
  /** The user leads: nothing is vetted, and error pages are shown. */
  isUserLed = false;
  readonly links: FoundLink[] = [];

  private constructor(
    private readonly session: Session,
    private readonly traffic: DebuggerTraffic,
  ) {
    session.on('Network.requestWillBeSent', ({ type, frameId, requestId, request }) => {
      if (type !== 'Document' || !traffic.isTopFrame(frameId)) return;
      const url = request.url + (request.urlFragment ?? '');
      const attempt = this.find(requestId);
      if (attempt) attempt.url = url;
      else this.attempts.push({ id: requestId, url, status: 0 });
    });
    session.on('Network.responseReceived', ({ requestId, response }) => {
      const attempt = this.find(requestId);
      if (!attempt) return;
      attempt.status = response.status;
      attempt.retryAfter = headerValue(headerList(response.headers), 'retry-after');
    });
    session.on('Network.loadingFailed', ({ requestId, errorText }) => {
      const attempt = this.find(requestId);
      if (attempt) this.fail(attempt, errorText);
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      const attempt = this.find(frame.loaderId);
      if (!attempt || frame.unreachableUrl) return;
      traffic.forgetBefore(attempt.id, { keepDocuments: true });
      const { url, status, retryAfter } = attempt;
      this.land(attempt, { kind: 'page', url, status, retryAfter });
    });
  }

  static async watch(session: Session, traffic: DebuggerTraffic): Promise<Navigator> {
    const navigator = new Navigator(session, traffic);
    await Gate.of(session).add({
      patterns: [
        { resourceType: 'Document', requestStage: 'Request' },
        { resourceType: 'Document', requestStage: 'Response' },
      ],
      handle: (paused, child) => navigator.handle(paused, child),
    });
    return navigator;
  }

  async go(navigation: Navigation): Promise<void> {
    this.navigation = navigation;
    this.isFirstRequest = true;
    this.attempts = [];
    this.links.length = 0;
    this.traffic.forgetBefore(undefined, { keepDocuments: false });
    // "link", because typed addresses would be offered in the user's address bar.
    const { loaderId = '', errorText } = await this.session.send('Page.navigate', {
      url: navigation.url,
      transitionType: 'link',
    });
    // Whatever came before is the previous page's doing.
    const index = this.attempts.findIndex(({ id }) => id === loaderId);
    if (index >= 0) this.attempts.splice(0, index);
    else this.attempts = [{ id: loaderId, url: navigation.url, status: 0 }];
    if (errorText) this.fail(this.attempts[0] as Attempt, errorText);
  }

  /** From now on the tab may go nowhere. */
  halt(): void {
    this.navigation = undefined;
  }

  async landed(): Promise<Landing> {
    while (!this.attempts.at(-1)?.landing) {
      await new Promise<void>((resolve) => {
        this.changed = resolve;
      });
    }
    const standing = this.attempts.findLast(({ landing, isAborted }) => landing && !isAborted);
    return (standing ?? this.attempts.find(({ landing }) => landing))?.landing as Landing;
  }

  private find(id: string | undefined): Attempt | undefined {
    return this.attempts.find((attempt) => attempt.id === id);
  }

  private land(attempt: Attempt, landing: Landing, isAborted = false): void {
    if (attempt.landing) return;
    Object.assign(attempt, { landing, isAborted });
    if (isAborted && attempt !== this.attempts[0]) {
      this.links.push({ url: attempt.url, source: 'script' });
    }
    this.changed();
  }

  private fail(attempt: Attempt, errorText: string): void {
    const { url, status, retryAfter } = attempt;
    const detail = errorText.replace('net::', '');
    const isAborted = detail === 'ERR_ABORTED';
    if (status >= 400) {
      this.land(attempt, { kind: 'failed', reason: 'http-error', url, status, retryAfter });
    } else if (
      isAborted &&
      (status > 0 || attempt !== this.attempts[0] || !url.startsWith('http'))
    ) {
      this.land(attempt, { kind: 'skipped', reason: 'no-content', url, status }, true);
    } else if (isAborted) {
      // Most likely the tab is closing. That is reported a moment later, and is no fault of the page.
      const landing = { kind: 'failed', reason: 'network-error', detail, url } as const;
      setTimeout(() => this.land(attempt, landing, true), CLOSING_MS);
    } else {
      const reason = detail === 'ERR_TOO_MANY_REDIRECTS' ? 'too-many-redirects' : 'network-error';
      this.land(attempt, { kind: 'failed', reason, detail, url });
    }
  }

  private async handle(paused: PausedRequest, child: ChildId): Promise<boolean> {
    if (paused.resourceType !== 'Document') return false;
    if (!this.traffic.isTopFrame(paused.frameId)) return this.handleFrame(paused, child);
    if (this.isUserLed) return false;
    if (!this.navigation) return this.refuse(paused);
    return isResponse(paused)
      ? this.handleResponse(paused, this.navigation)
      : this.handleRequest(paused, this.navigation);
  }

  private refuse(paused: PausedRequest, landing?: Landing, child?: ChildId): true {
    const attempt = this.find(paused.networkId);
    if (attempt && landing) this.land(attempt, landing, true);
    Gate.of(this.session).refuse(paused, child);
    return true;
  }

  /** A frame that leads to a download would put a file in the user's Downloads. */
  private handleFrame(paused: PausedRequest, child: ChildId): boolean {
    if (paused.responseStatusCode !== 200) return false;
    const headers = responseHeaders(paused);
    if (!isAttachment(headers) && SHOWN_IN_A_FRAME.test(mimeTypeOf(headers))) return false;
    this.links.push({ url: paused.request.url, source: 'frame' });
    return this.refuse(paused, undefined, child);
  }

  private handleRequest(paused: PausedRequest, navigation: Navigation): boolean {
    const { url } = paused.request;
    if (this.isFirstRequest && url === navigation.url.replace(/#.*/s, '')) {
      this.isFirstRequest = false;
      navigation.onSent?.();
      return navigation.post ? this.sendAsPost(paused, navigation.post) : false;
    }
    const verdict = navigation.vetRedirect(url);
    if (verdict) return this.refuse(paused, { kind: 'skipped', url, ...verdict });
    if (this.attempts.length <= LIMITS.redirects) return false;
    return this.refuse(paused, { kind: 'failed', reason: 'too-many-redirects', url });
  }

  private sendAsPost({ requestId, request, networkId = '' }: PausedRequest, post: PostBody): true {
    const bytes = new TextEncoder().encode(post.body).toBase64();
    const headers = {
      ...request.headers,
      'Content-Type': post.contentType,
      Origin: new URL(request.url).origin,
    };
    this.traffic.amend(networkId, { method: 'POST', headers, postDataEntries: [{ bytes }] });
    this.session.tell('Fetch.continueRequest', {
      requestId,
      method: 'POST',
      postData: bytes,
      headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
    });
    return true;
  }

  private async handleResponse(paused: PausedRequest, navigation: Navigation): Promise<boolean> {
    const status = paused.responseStatusCode ?? 0;
    const { url } = paused.request;
    const headers = responseHeaders(paused);
    const mimeType = mimeTypeOf(headers);
    const isPage = WEB_PAGE.test(mimeType) && !isAttachment(headers);
    // A refusal is shown, because it may hold the form to sign in with.
    if (isPage && (status === 401 || status === 403)) return false;
    if (status >= 400 && !mayBeEndpoint(status, mimeType)) {
      const retryAfter = headerValue(headers, 'retry-after');
      return this.refuse(paused, { kind: 'failed', reason: 'http-error', url, status, retryAfter });
    }
    if (status === 204 || status === 205) {
      return this.refuse(paused, { kind: 'skipped', reason: 'no-content', url, status });
    }
    if (isPage || status < 200 || status >= 300) return false;

    const file = await readLinkedFile(this.session, paused, () => navigation.onProgress?.());
    const start = new TextDecoder().decode(file.body?.subarray(0, 256));
    if (mimeType || isAttachment(headers) || !STARTS_LIKE_HTML.test(start)) {
      return this.refuse(paused, { kind: 'file', url, file });
    }
    this.session.tell('Fetch.fulfillRequest', {
      requestId: paused.requestId,
      responseCode: status,
      responseHeaders: [
        ...(paused.responseHeaders ?? []),
        { name: 'Content-Type', value: 'text/html' },
      ],
      body: file.body?.toBase64(),
    });
    return true;
  }
}
