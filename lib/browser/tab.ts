import type { Bytes, Exchange } from '../capture/exchange';
import type { FoundLink, PostBody } from '../crawl/link';
import type { Verdict } from '../crawl/reasons';
import type { PageCalls } from '../page/calls';

export type PageCallName = keyof PageCalls;
export type PageResult<Name extends PageCallName> = Awaited<ReturnType<PageCalls[Name]>>;

/** Runs the content script's calls in a tab. Arguments and results travel as JSON. */
export interface PageLink {
  /** Calls the top frame, or the frame named. Rejects when its document goes away meanwhile. */
  call<Name extends PageCallName>(
    name: Name,
    args: Parameters<PageCalls[Name]>,
    frameId?: number,
  ): Promise<PageResult<Name>>;
  /** Calls every frame that can be reached; the top frame has the ID 0. */
  callFrames<Name extends PageCallName>(
    name: Name,
    args: Parameters<PageCalls[Name]>,
  ): Promise<{ frameId: number; result: PageResult<Name> }[]>;
}

/** A tab's requests, as the browser back end sees them. */
export interface Traffic {
  /** Requests in flight, streams aside. */
  pending(): { url: string; kind: Exchange['kind']; startedAt: number }[];
  /** The exchanges that ended since the last call, with their bodies. */
  take(): Promise<Exchange[]>;
}

/** A tab that is being captured, by hand or by the crawler. */
export interface CapturedTab extends PageLink {
  readonly id: number;
  readonly traffic: Traffic;
  /** The whole page as PNG. */
  screenshot(): Promise<Bytes>;
}

/** How the top frame's latest navigation stands. */
export type Landing =
  | { kind: 'page'; url: string; status: number; retryAfter?: string }
  | { kind: 'file'; url: string; file: Exchange }
  | ({ kind: 'failed' | 'skipped'; url: string; status?: number; retryAfter?: string } & Verdict);

export interface Navigation {
  url: string;
  post?: PostBody;
  /** Asked before every later document request of the top frame; a verdict blocks it. */
  vetRedirect(url: string): Verdict | undefined;
}

/** A background tab that the crawler owns and reuses. */
export interface CrawlTab extends CapturedTab {
  /** Aborts, with a `TabLost` as its reason, when the tab crashes, closes or cannot be controlled. */
  readonly lost: AbortSignal;
  navigate(navigation: Navigation): Promise<void>;
  /** Resolves once no navigation is under way, those that the page starts by itself included. */
  landed(): Promise<Landing>;
  /** URLs that the page tried to open or leave for since the last call. */
  takeLinks(): FoundLink[];
  /** A small picture of the viewport, as a data: URL. */
  picture(): Promise<string>;
  close(): Promise<void>;
}

export class TabLost extends Error {
  constructor(readonly how: 'crashed' | 'closed' | 'detached') {
    super(`The tab was lost (${how}).`);
  }
}
