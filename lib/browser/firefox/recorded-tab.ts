import browser from 'webextension-polyfill';
import { linkToPage } from '../page-link';
import { isRecorded, type RecordedTab, type RecordedTabOptions } from '../recording';
import { kindOf, type Sent } from './exchanges';
import { fullPageScreenshot } from './screenshot';
import { RequestTraffic, type Steering } from './traffic';

type Framed = Sent & { frameAncestors?: { url: string }[] };

/** Each request names the documents above it, so it is judged by the page that really made it. */
function pageOf({ frameAncestors, documentUrl = '' }: Framed): string {
  return frameAncestors?.at(-1)?.url ?? documentUrl;
}

export function adoptTab(id: number, options: RecordedTabOptions): RecordedTab {
  const life = new AbortController();
  let live: { traffic: RequestTraffic; since: number } | undefined;
  const steering: Steering = {
    isStored: options.isStored,
    onRequest(sent) {
      const request = {
        url: sent.url,
        kind: kindOf(sent),
        isTopDocument: sent.type === 'main_frame',
      };
      return isRecorded(request, pageOf(sent), options) ? 'watch' : 'ignore';
    },
    onEnd: options.onResponse,
  };

  return {
    ...linkToPage(id),
    id,
    get readSince() {
      return live?.since;
    },
    traffic: {
      pending: () => live?.traffic.pending() ?? [],
      takeUnanswered: () => live?.traffic.takeUnanswered() ?? [],
      take: async () => live?.traffic.take() ?? [],
    },
    screenshot: () => fullPageScreenshot(id),
    async connect() {
      if (live || life.signal.aborted) return;
      live = { traffic: new RequestTraffic(id, steering, life.signal), since: Date.now() };
      // Calls reach the browser in order, so after this one the listeners are in place.
      await browser.runtime.getPlatformInfo();
      options.onTraffic(true);
    },
    release: async () => life.abort(),
  };
}
