import { type Header, headerValue } from '../capture/exchange';
import { LIMITS } from '../crawl/limits';
import type { FoundLink } from '../crawl/link';
import { withoutFragment } from '../text/fragment';
import { verdictOnError } from './network-errors';
import type { Landing, Navigation } from './tab';

const CLOSING_MS = 2000;

/** One navigation of the top frame, through all its redirects. */
export interface Attempt {
  id: string;
  url: string;
  status: number;
  retryAfter?: string;
  receivedBytes?: number;
  /** Set when it has ended. */
  landing?: Landing;
  /** It was called off, so the page before it is still there. */
  isAborted?: boolean;
}

/** Follows a crawl tab's top frame: where it goes, where it may not go, and what it gets. */
export abstract class TopFrame {
  protected attempts: Attempt[] = [];
  protected navigation?: Navigation;
  private isFirstRequest = false;
  private changed = (): void => {};
  /** The user leads: nothing is vetted, and error pages are shown. */
  isUserLed = false;
  readonly links: FoundLink[] = [];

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

  protected begin(navigation: Navigation): void {
    this.navigation = navigation;
    this.isFirstRequest = true;
    this.attempts = [];
    this.links.length = 0;
  }

  protected find(id: string | undefined): Attempt | undefined {
    return this.attempts.find((attempt) => attempt.id === id);
  }

  protected noteRequest(id: string, url: string): void {
    const attempt = this.find(id);
    if (attempt) attempt.url = url;
    else this.attempts.push({ id, url, status: 0 });
  }

  protected noteResponse(id: string, status: number, headers: Header[]): void {
    const attempt = this.find(id);
    if (attempt)
      Object.assign(attempt, { status, retryAfter: headerValue(headers, 'retry-after') });
  }

  /** Judges a request before it leaves: the one that the crawl asked for, or a way to end. */
  protected vet(url: string, navigation: Navigation): 'first' | Landing | undefined {
    if (this.isFirstRequest && url === withoutFragment(navigation.url)) {
      this.isFirstRequest = false;
      navigation.onSent?.();
      return 'first';
    }
    const verdict = navigation.vetRedirect(url);
    if (verdict) return { kind: 'skipped', url, ...verdict };
    if (this.attempts.length <= LIMITS.redirects) return undefined;
    return { kind: 'failed', reason: 'too-many-redirects', url };
  }

  protected land(attempt: Attempt, landing: Landing, isAborted = false): void {
    if (attempt.landing) return;
    Object.assign(attempt, { landing, isAborted });
    if (isAborted && attempt !== this.attempts[0]) {
      this.links.push({ url: attempt.url, source: 'script' });
    }
    this.changed();
  }

  protected show(attempt: Attempt): void {
    const { url, status, retryAfter } = attempt;
    this.land(attempt, { kind: 'page', url, status, retryAfter });
  }

  /** `detail` is the error's name as Chromium has it. */
  protected fail(attempt: Attempt, detail: string): void {
    const { url, status, retryAfter } = attempt;
    const isAborted = detail === 'ERR_ABORTED';
    if (status >= 400) {
      this.land(attempt, { kind: 'failed', reason: 'http-error', url, status, retryAfter });
    } else if (
      isAborted &&
      (status === 204 || status === 205 || attempt !== this.attempts[0] || !url.startsWith('http'))
    ) {
      this.land(attempt, { kind: 'skipped', reason: 'no-content', url, status }, true);
    } else if (isAborted) {
      // Most likely the tab is closing. That is reported a moment later, and is no fault of the page.
      const landing = { kind: 'failed', reason: 'network-error', detail, url } as const;
      setTimeout(() => this.land(attempt, landing, true), CLOSING_MS);
    } else {
      this.land(attempt, { kind: 'failed', ...verdictOnError(detail), url });
    }
  }
}
