import { liveQuery } from 'dexie';

const SHORTEST_REST_MS = 250;
/** A query rests this many times as long as it took, so a slow one cannot crowd out the crawl. */
const REST_FACTOR = 5;

/**
 * Reports a query's result now and after each change, a few times a second at most.
 *
 * A plain live query runs again for every commit and drops any result that a commit overtook, so
 * during a fast crawl it works hard and shows nothing. Here each subscription runs the query once;
 * Dexie's call for a second run only says that the result is stale.
 */
export function watchQuery<Value>(
  query: () => Value | PromiseLike<Value>,
  onValue: (value: Value) => void,
  onError: (error: unknown) => void,
  shortestRestMs = SHORTEST_REST_MS,
): () => void {
  let stopped = false;
  let subscription: { unsubscribe(): void } | undefined;

  function subscribe(): void {
    if (stopped) return;
    let restUntil: number | undefined;
    subscription = liveQuery(async () => {
      if (restUntil !== undefined) {
        subscription?.unsubscribe();
        setTimeout(subscribe, restUntil - performance.now());
        return;
      }
      const began = performance.now();
      const value = await query();
      const ended = performance.now();
      restUntil = ended + Math.max(shortestRestMs, (ended - began) * REST_FACTOR);
      // In a task of its own, because Dexie forbids writes in whatever a live query calls.
      setTimeout(() => stopped || onValue(value));
    }).subscribe({ error: onError });
  }

  subscribe();
  return () => {
    stopped = true;
    subscription?.unsubscribe();
  };
}
