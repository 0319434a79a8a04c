import { headerValue } from '../capture/exchange';
import { LIMITS } from '../crawl/limits';
import type { StoredResponse } from '../store/records';
import { withoutFragment } from '../text/fragment';

interface Answer<Value> {
  captureId: number;
  value: Value;
  redirectsTo?: string;
  earlier?: Answer<Value>;
}

export function redirectTarget({ status, headers, url }: StoredResponse): string | undefined {
  const location = status >= 300 && status < 400 && headerValue(headers, 'location');
  return location && URL.canParse(location, url) ? new URL(location, url).href : undefined;
}

/** What each URL answered in the course of a run, with a `Value` kept for each response. */
export class Answers<Value> {
  readonly #latest = new Map<string, Answer<Value>>();

  /** Takes responses oldest first. */
  add(response: StoredResponse, value: Value): void {
    if (response.method !== 'GET') return;
    const { url, captureId } = response;
    const earlier = this.#latest.get(url);
    this.#latest.set(url, { captureId, value, redirectsTo: redirectTarget(response), earlier });
  }

  /** The answers that a capture got for `url`: each redirect, then the last. */
  hops(url: string, captureId: number): Value[] {
    const values: Value[] = [];
    for (let next: string | undefined = url; next && values.length <= LIMITS.redirects; ) {
      let answer = this.#latest.get(withoutFragment(next));
      // The newest that was stored by the capture's time; failing that, the first one after it.
      while (answer?.earlier && answer.captureId > captureId) answer = answer.earlier;
      if (answer) values.push(answer.value);
      next = answer?.redirectsTo;
    }
    return values;
  }
}
