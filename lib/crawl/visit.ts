import type { Bytes, Exchange } from '../capture/exchange';
import type { PageReading } from '../capture/reading';
import type { FoundLink, PostBody } from './link';
import type { Verdict } from './reasons';

export interface VisitRequest {
  url: string;
  post?: PostBody;
  /** Asked before each redirect is followed; a verdict stops the visit there. */
  vetRedirect(url: string): Verdict | undefined;
}

interface Answer {
  finalUrl: string;
  status: number;
  /** The page's own response, its redirects, and everything that it loaded. */
  exchanges: Exchange[];
  /** URLs met outside the markup: script redirects, pop-ups. */
  links: FoundLink[];
}

export interface PageVisit extends Answer {
  kind: 'page';
  reading: PageReading;
  /** What was still loading at the timeout. */
  unfinished?: string[];
  screenshot?: Bytes;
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
}

export type Visit = PageVisit | FileVisit | MissedVisit;

/** Gets one URL, in a tab or by a plain request. It rejects only when `signal` aborts. */
export interface Visitor {
  visit(request: VisitRequest, signal: AbortSignal): Promise<Visit>;
  close(): Promise<void>;
}
