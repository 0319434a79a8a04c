import type { Bytes, Exchange } from '../capture/exchange';
import type { FoundLink } from '../crawl/link';
import type { Verdict } from '../crawl/reasons';
import type { VisitRequest } from '../crawl/visit';
import type { PageCalls } from '../page/calls';
import type { ProbeOptions, ProbeReport, ProbeRequest } from '../page/probe/report';
import type { Explorable } from './write-block';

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

export interface OpenRequest {
  url: string;
  kind: Exchange['kind'];
  startedAt: number;
  /** When its headers came. */
  answeredAt?: number;
  isTopDocument: boolean;
  isStream: boolean;
  /** It shares a connection, as in HTTP/2, instead of using up one of the host's six. */
  isMultiplexed: boolean;
}

/** A tab's requests, as the browser back end sees them. */
export interface Traffic {
  pending(): OpenRequest[];
  /** The exchanges that ended since the last call, with their bodies. */
  take(): Promise<Exchange[]>;
  /** The URLs of the requests that failed without any answer since the last call. */
  takeUnanswered(): string[];
}

/** In CSS pixels. A larger picture takes seconds and hundreds of megabytes to make. */
export const LARGEST_PICTURE = { width: 4096, height: 16_384 };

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

export interface Navigation extends VisitRequest {
  /** More of a linked file has arrived. */
  onProgress?(): void;
  /** The page has passed the limit for a body, and is still loading. */
  onTooLarge?(): void;
}

export interface CrawlTabOptions {
  probe: ProbeOptions;
  /** The run already has this URL's response. */
  isStored(url: string): boolean;
  /** Asked about each request that a script makes. A held request is never sent. */
  mustHold(request: Pick<Exchange, 'url' | 'method' | 'requestBody'>): boolean;
  /** A dialog was left to the user. Returns what to call when they have answered. */
  onDialog(): () => void;
}

/** A background tab that the crawler owns and reuses. */
export interface CrawlTab extends CapturedTab, Explorable {
  /** Aborts, with a `TabLost` as its reason, when the tab crashes, closes or cannot be controlled. */
  readonly lost: AbortSignal;
  navigate(navigation: Navigation): Promise<void>;
  /** Resolves once no navigation is under way, those that the page starts by itself included. */
  landed(): Promise<Landing>;
  /** Asks the probe in the top document. Rejects when that goes away meanwhile. */
  probe(request: ProbeRequest): Promise<ProbeReport | undefined>;
  /** URLs that the page tried to open or leave for since the last call. */
  takeLinks(): FoundLink[];
  /** Keeps the page from going anywhere until the next `navigate`. */
  halt(): void;
  /** Leaves the page, which ends its timers and frees its connections. */
  park(): Promise<void>;
  /** Brings the tab forward and lets it go where the user leads. Returns what sends it back. */
  showToUser(): Promise<() => void>;
  isWithUser(): boolean;
  /** A small picture of the viewport, as a data: URL. */
  picture(): Promise<string>;
  close(): Promise<void>;
}

export class TabLost extends Error {
  constructor(
    readonly how: 'crashed' | 'closed' | 'detached' | 'refused',
    message = `The tab was lost (${how}).`,
  ) {
    super(message);
  }
}
