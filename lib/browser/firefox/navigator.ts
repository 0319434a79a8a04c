import browser from 'webextension-polyfill';
import { type Exchange, type Header, headerValue } from '../../capture/exchange';
import { mayBeEndpoint } from '../../crawl/discovery/api';
import { LIMITS } from '../../crawl/limits';
import { withoutFragment } from '../../text/fragment';
import {
  isUnlabelled,
  isUnlabelledPage,
  judgeDocument,
  mimeTypeOf,
  startsDownload,
} from '../documents';
import type { Landing, Navigation } from '../tab';
import { type Attempt, TopFrame } from '../top-frame';
import type { Sent } from './exchanges';
import type { PageWorld } from './page-world';
import { sendForm } from './send-form';
import type { Course } from './traffic';

const DECIDES_HANDLING = /^content-(type|disposition)$/i;

/** Makes the tab show a response, where it would otherwise save it or open a viewer. */
function shownAs(type: string, headers: Header[]): Course['responseHeaders'] {
  const kept = headers.filter(([name]) => !DECIDES_HANDLING.test(name));
  const added = [
    ['Content-Type', type],
    ['X-Content-Type-Options', 'nosniff'],
    // Or the user would later get the file from the cache under this type.
    ['Cache-Control', 'no-store'],
  ];
  return [...kept, ...added].map(([name = '', value]) => ({ name, value }));
}

/** Steers a crawl tab's documents through blocking webRequest events. */
export class Navigator extends TopFrame {
  /** Linked files being read, and what lets each through if it turns out to be a page. */
  private readonly files = new Map<string, (isPage: boolean) => void>();
  private isAsking = false;

  constructor(
    private readonly tabId: number,
    private readonly world: PageWorld,
  ) {
    super();
  }

  async go(navigation: Navigation): Promise<void> {
    this.begin(navigation);
    this.isAsking = true;
    const { url, post } = navigation;
    if (post) await sendForm(this.tabId, url, post);
    // Replacing keeps the pages out of the Back button's cache, where they would hold memory.
    else await browser.tabs.update(this.tabId, { url, loadReplace: true });
  }

  /** False when the top frame may not send this request. */
  mayRequest({ requestId, url, originUrl }: Sent): boolean {
    const { navigation, isAsking } = this;
    // Whatever comes before the crawl's own request is the previous page's doing.
    if (isAsking && !originUrl?.startsWith(location.origin)) return this.isUserLed;
    this.isAsking = false;
    // Firefox starts a request anew for a proxy, a password or a service worker.
    const earlier = this.find(requestId);
    const isAnew = earlier?.url === url && (earlier.status < 300 || earlier.status >= 400);
    this.noteRequest(requestId, url);
    if (this.isUserLed || isAnew) return true;
    if (!navigation) return this.callOff(requestId);
    const vetted = this.vet(withoutFragment(isAsking ? navigation.url : url), navigation);
    return typeof vetted === 'object' ? this.callOff(requestId, vetted) : true;
  }

  courseOf(sent: Sent, status: number, headers: Header[]): Course {
    const { requestId, frameId } = sent;
    const url = withoutFragment(sent.url);
    const shown = (): Course => ({ mayPass: this.world.awaitProbe(frameId, status, headers) });
    if (sent.type === 'sub_frame') {
      if (!startsDownload(status, headers)) return shown();
      this.links.push({ url, source: 'frame' });
      return { cancel: true };
    }
    this.noteResponse(requestId, status, headers);
    // A demand for a password is answered after this event, and the request then goes on.
    const isDemand = status === 407 || headerValue(headers, 'www-authenticate');
    const course = this.isUserLed || isDemand ? 'show' : judgeDocument(url, status, headers);
    // Firefox would show an endpoint's complaint in its JSON viewer, which takes no script.
    const isComplaint = !this.isUserLed && mayBeEndpoint(status, mimeTypeOf(headers));
    if (course === 'read' || isComplaint) return this.readFile(requestId, url, headers);
    if (course === 'show') return shown();
    return { cancel: !this.callOff(requestId, course) };
  }

  /** The request whose document the top frame now holds. */
  committed(url: string): Attempt | undefined {
    const attempt = this.attempts.findLast(
      (it) => withoutFragment(it.url) === withoutFragment(url),
    );
    return attempt?.landing ? undefined : attempt;
  }

  /** Firefox's own error pages commit too, but take no probe. */
  probed(attempt: Attempt, hasProbe: boolean): void {
    if (this.files.has(attempt.id)) return;
    if (hasProbe) this.show(Object.assign(attempt, { status: attempt.status || 200 }));
    else if (attempt.status >= 400) this.fail(attempt, 'ERR_FAILED');
  }

  ended({ requestId }: Sent, exchange: Exchange | undefined, error?: string): void {
    const attempt = this.find(requestId);
    const letThrough = this.files.get(requestId);
    this.files.delete(requestId);
    const isPage = exchange !== undefined && isUnlabelledPage(exchange);
    letThrough?.(isPage);
    if (!attempt) return;
    if (!letThrough || !exchange) {
      if (error) this.fail(attempt, error);
      else if (exchange?.gap === 'too-large') this.navigation?.onTooLarge?.();
    } else if (isPage) void this.world.whenProbed(0).then(() => this.show(attempt));
    else {
      const file = { ...exchange, mimeType: exchange.mimeType || 'application/octet-stream' };
      this.land(attempt, { kind: 'file', url: file.url, file });
    }
  }

  /** The bytes are kept from the tab, which ends up on an empty document. */
  private readFile(requestId: string, url: string, headers: Header[]): Course {
    const mayBePage = isUnlabelled(headers);
    if (!mayBePage && this.attempts.some(({ landing }) => landing?.kind === 'page')) {
      // The page that led here stays, and the file is queued as its link.
      return { cancel: !this.callOff(requestId) };
    }
    if (Number(headerValue(headers, 'content-length')) > LIMITS.bodyBytes) {
      return { cancel: !this.callOff(requestId, { kind: 'skipped', reason: 'too-large', url }) };
    }
    const { promise, resolve } = Promise.withResolvers<boolean>();
    this.files.set(requestId, resolve);
    const probed = mayBePage && this.world.awaitProbe(0, 200, [['content-type', 'text/html']]);
    return {
      responseHeaders: shownAs(mayBePage ? 'text/html' : 'text/plain; charset=utf-8', headers),
      mayPass: probed ? probed.then(() => promise) : Promise.resolve(false),
      onData: () => this.navigation?.onProgress?.(),
    };
  }

  private callOff(requestId: string, landing?: Landing): false {
    const attempt = this.find(requestId);
    if (attempt && landing) this.land(attempt, landing, true);
    else if (attempt) this.fail(attempt, 'ERR_ABORTED');
    return false;
  }
}
