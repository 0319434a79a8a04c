import type { CrawlTab } from '../browser/tab';
import type { Bytes, Exchange } from '../capture/exchange';
import type { PageState } from '../capture/keeper';
import type { PageReading } from '../capture/reading';
import type { LiveTab } from '../protocol/messages';
import type { Entry } from '../store/records';
import type { FoundLink, Held, Target } from './link';
import type { Verdict } from './reasons';

export interface VisitRequest extends Target {
  /** Asked before each redirect is followed; a verdict stops the visit there. */
  vetRedirect(url: string): Verdict | undefined;
  foundOn?: string;
  /** Called as the request leaves. */
  onSent?(): void;
  /** To be awaited before the URL is requested once more. Rejects if the crawl ends first. */
  nextTurn?(): Promise<void>;
  /** As it stood before this try. */
  entry?: Entry;
  /** The worker whose sign-in this visit is to check. */
  checks?: string;
}

/** What a visit by a worker brings, to make up for having been redacted. */
export interface Remote {
  worker: string;
  /** From every source. */
  links: FoundLink[];
  /** For the visit's own addresses. */
  held: Record<string, Held | undefined>;
}

interface Answer {
  finalUrl: string;
  status: number;
  /** The page's own response, its redirects, and everything that it loaded. */
  exchanges: Exchange[];
  /** URLs met outside the markup: script redirects, pop-ups. */
  links: FoundLink[];
  remote?: Remote;
}

export interface PageVisit extends Answer {
  kind: 'page';
  reading: PageReading;
  /** What was still loading at the timeout. */
  unfinished?: string[];
  screenshot?: Bytes;
  /** Further states of the page, each kept as a version. */
  states?: PageState[];
}

/** A document that is no web page. */
export interface FileVisit extends Answer {
  kind: 'file';
  file: Exchange;
}

export interface MissedVisit extends Verdict {
  kind: 'failed' | 'skipped';
  finalUrl?: string;
  status?: number;
  /** The response's Retry-After header. */
  retryAfter?: string;
  remote?: Remote;
}

export type Visit = PageVisit | FileVisit | MissedVisit;

/** The visit was cut short through no fault of the page, so it does not count as a try. */
export class VisitAgain extends Error {}

/** Gets one URL at a time, in a tab or by a plain request. */
export interface Visitor {
  /** Its tab, still on the page of the last visit until `rest` is called. */
  readonly tab?: CrawlTab;
  /** Does ahead whatever would delay the next request. */
  prepare?(): Promise<void>;
  /** Rejects only with the reason of `signal` or `nextTurn`, a `VisitAgain` or a `TabLost`. */
  visit(request: VisitRequest, signal: AbortSignal): Promise<Visit>;
  rest?(): void;
  /** Hands a sign-in that lives in its tab to the other visitors. */
  shareSession?(): Promise<void>;
  live?(pictures: boolean): Promise<LiveTab | undefined>;
  close(): Promise<void>;
}
