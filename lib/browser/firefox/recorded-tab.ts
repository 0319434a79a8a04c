import browser from 'webextension-polyfill';
import { linkToPage } from '../page-link';
import { RecordedTraffic } from '../recorded-traffic';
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
  const traffic = new RecordedTraffic();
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
    traffic,
    screenshot: () => fullPageScreenshot(id),
    async connect() {
      if (traffic.readSince || life.signal.aborted) return;
      traffic.readFrom(new RequestTraffic(id, steering, life.signal));
      // Calls reach the browser in order, so after this one the listeners are in place.
      await browser.runtime.getPlatformInfo();
      options.onTraffic(true);
    },
    release: async () => life.abort(),
  };
}
