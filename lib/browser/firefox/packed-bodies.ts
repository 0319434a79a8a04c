import { type Exchange, type Header, headerValue } from '../../capture/exchange';
import type { SizeWatch } from '../platform';

// Firefox takes a compressed body that broke off for a whole one. Only the bytes received can tell.

function isShort(received: number, headers: Header[]): boolean {
  const announced = Number(headerValue(headers, 'content-length'));
  return received > 0 && received < announced && !!headerValue(headers, 'content-encoding');
}

/** Marks those that broke off, by the sizes that their page has on record. */
export function markBroken(exchanges: Exchange[], sizes: Map<string, number>): void {
  // A record cannot be told from another for the same URL, and replies to scripts often repeat one.
  for (const exchange of new Map(exchanges.map((it) => [it.url, it])).values()) {
    const { kind, url, headers, body } = exchange;
    if (kind === 'data' || !body || !isShort(sizes.get(url) ?? 0, headers)) continue;
    Object.assign(exchange, { body: undefined, gap: 'truncated' });
  }
}

/** For a request of the background's own. Call it before that is sent. */
export function watchSize(url: string): SizeWatch {
  let received = 0;
  const note = (entries: PerformanceEntryList): void => {
    const own = entries.findLast(({ name }) => name === url);
    if (own) received = (own as PerformanceResourceTiming).encodedBodySize;
  };
  const observer = new PerformanceObserver((list) => note(list.getEntries()));
  observer.observe({ type: 'resource' });
  return {
    brokeOff(headers) {
      note(observer.takeRecords());
      return isShort(received, headers);
    },
    stop: () => observer.disconnect(),
  };
}
