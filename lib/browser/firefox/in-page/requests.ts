import { wrap } from '../../../page/probe/wrap';
import { withoutFragment } from '../../../text/fragment';

export interface AwaitedRequest {
  url: string;
  startedAt: number;
}

/** The size is that of the body as it was sent, or 0 where the page may not know it. */
export type Loaded = [url: string, size: number];

export function listLoaded(): Loaded[] {
  const timed = ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type));
  return [
    // Timing records end at 250. An SVG script has no src.
    ...Array.from(document.querySelectorAll('script'), ({ src = '' }): Loaded => [src, 0]),
    ...(timed as PerformanceResourceTiming[]).map(
      ({ name, responseEnd, encodedBodySize }): Loaded => [
        withoutFragment(name),
        responseEnd && encodedBodySize,
      ],
    ),
  ].filter(([url]) => url.startsWith('http'));
}

/**
 * The background hears of a request up to 250 ms late, and of its end before the page does. Between
 * two chained requests it would see a quiet page. Returns what lists those that the page awaits.
 */
export function watchRequests(): () => AwaitedRequest[] {
  const awaited = new Set<AwaitedRequest>();
  const addresses = new WeakMap<object, unknown>();
  const starts = new WeakMap<object, number>();
  const now = Date.now;

  function begin(address: unknown, startedAt = now()): () => void {
    const url = withoutFragment(URL.parse(String(address), document.baseURI)?.href ?? '');
    const request = { url, startedAt };
    if (url.startsWith('http')) awaited.add(request);
    return () => awaited.delete(request);
  }

  wrap(window, 'fetch', (original, args) => {
    const startedAt = now();
    return (original(...args) as Promise<Response>)
      .then((response) => starts.set(response, startedAt) && response)
      .finally(begin(args[0] instanceof Request ? args[0].url : args[0], startedAt));
  });
  for (const name of ['json', 'text', 'blob', 'bytes', 'arrayBuffer'] as const) {
    wrap(Response.prototype, name, (original, _, self) => {
      const response = self as Response;
      const end = begin(response.url || 'data:', starts.get(response));
      return (original() as Promise<unknown>).finally(end);
    });
  }
  wrap(XMLHttpRequest.prototype, 'open', (original, args, request) => {
    addresses.set(request as object, args[1]);
    return original(...args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (original, args, self) => {
    const request = self as XMLHttpRequest;
    original(...args);
    if (request.readyState === XMLHttpRequest.DONE) return;
    request.addEventListener('loadend', begin(addresses.get(request)), { once: true });
  });

  /** Only a drawn frame would find one of these in view, and start its load. */
  function loadLazyFrames(): void {
    for (const frame of document.querySelectorAll<HTMLIFrameElement>('iframe[loading=lazy]')) {
      const isWaiting = frame.contentDocument?.URL === 'about:blank' && frame.checkVisibility();
      if (!isWaiting || addresses.has(frame)) continue;
      addresses.set(frame, frame.src);
      frame.addEventListener('load', begin(frame.src), { once: true });
      frame.loading = 'eager';
      frame.loading = 'lazy';
    }
  }

  return () => {
    if (window.length > 0) loadLazyFrames();
    return [...awaited];
  };
}
