import { LIMITS } from '../../crawl/limits';
import type { PostBody } from '../../crawl/link';
import { isUnlabelledPage, judgeDocument, startsDownload } from '../documents';
import { errorName } from '../network-errors';
import type { Landing, Navigation } from '../tab';
import { type Attempt, TopFrame } from '../top-frame';
import { headerList } from './exchanges';
import { Gate, isResponse, type PausedRequest } from './gate';
import { readLinkedFile, responseHeaders } from './linked-file';
import type { ChildId, Session } from './session';
import type { DebuggerTraffic } from './traffic';

/** Steers a crawl tab's top frame through the debugger. */
export class Navigator extends TopFrame {
  private constructor(
    private readonly session: Session,
    private readonly traffic: DebuggerTraffic,
  ) {
    super();
    session.on('Network.requestWillBeSent', ({ type, frameId, requestId, request }) => {
      if (type !== 'Document' || !traffic.isTopFrame(frameId)) return;
      this.noteRequest(requestId, request.url + (request.urlFragment ?? ''));
    });
    session.on('Network.responseReceived', ({ requestId, type, response }) => {
      if (type === 'Document')
        this.noteResponse(requestId, response.status, headerList(response.headers));
    });
    session.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const attempt = this.find(requestId);
      if (!attempt) return;
      attempt.receivedBytes = (attempt.receivedBytes ?? 0) + dataLength;
      if (attempt.receivedBytes > LIMITS.bodyBytes) this.navigation?.onTooLarge?.();
    });
    session.on('Network.loadingFailed', ({ requestId, errorText }) => {
      const attempt = this.find(requestId);
      if (attempt) this.fail(attempt, errorName(errorText));
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      const attempt = this.find(frame.loaderId);
      if (!attempt || frame.unreachableUrl) return;
      traffic.forgetBefore(attempt.id, { keepDocuments: true });
      this.show(attempt);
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
    this.begin(navigation);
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
    if (errorText) this.fail(this.attempts[0] as Attempt, errorName(errorText));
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

  private handleFrame(paused: PausedRequest, child: ChildId): boolean {
    if (!startsDownload(paused.responseStatusCode, responseHeaders(paused))) return false;
    this.links.push({ url: paused.request.url, source: 'frame' });
    return this.refuse(paused, undefined, child);
  }

  private handleRequest(paused: PausedRequest, navigation: Navigation): boolean {
    const vetted = this.vet(paused.request.url, navigation);
    if (vetted !== 'first') return vetted ? this.refuse(paused, vetted) : false;
    return navigation.post ? this.sendAsPost(paused, navigation.post) : false;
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
    const course = judgeDocument(url, status, responseHeaders(paused));
    if (course !== 'read') return course !== 'show' && this.refuse(paused, course);

    const file = await readLinkedFile(this.session, paused, () => navigation.onProgress?.());
    if (!isUnlabelledPage(file)) return this.refuse(paused, { kind: 'file', url, file });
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
