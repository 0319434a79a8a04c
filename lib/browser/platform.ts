import type { Header } from '../capture/exchange';
import type { OpenConnection } from './connection';
import type { Downloads } from './downloads';
import type { StartWorkers } from './export-workers';
import type { RecordingBrowser } from './recording';
import type { CrawlTab, CrawlTabOptions } from './tab';

// What chromium/ and firefox/ each provide. The rest of the code imports `#platform/background`,
// `#platform/page` or `#platform/traits`, and the build decides which folder that is.

/** For the background. */
export interface BackgroundPlatform {
  openTab(options: CrawlTabOptions): Promise<CrawlTab>;
  /** The user's own tab, on the page that it shows. It may load no other, and is given back as it was. */
  borrowTab(tabId: number, options: CrawlTabOptions): Promise<CrawlTab>;
  adoptTab: RecordingBrowser['adopt'];
  openConnection: OpenConnection;
  /** Undoes what the connection of a killed run left in force. */
  restoreConnection(): Promise<void>;
  downloads: Downloads;
  startWorkers: StartWorkers;
}

/** For content scripts and the extension's own pages. */
export interface PagePlatform {
  /** Open or closed. Only for HTML elements. */
  shadowRoot(element: HTMLElement): ShadowRoot | null;
  /** A name for a frame that its element and its window both give, where the browser has one. */
  frameName?(frame: Element | Window): string;
  /** Tells a saved page what the browser did for this document unasked. */
  unstatedLook?(): { css?: string; language?: string };
  /** A page's rules apply to what it draws from another SVG file. */
  stylesSprites: boolean;
  /** A run's proxy carries the user's own tabs too. */
  isProxyShared: boolean;
  /** Must be called straight from a click. */
  openSidePanel(windowId: number): Promise<void>;
}

export interface SizeWatch {
  /** To be asked once the body has been read. */
  brokeOff(headers: Header[]): boolean;
  stop(): void;
}

/** How a browser behaves, for shared logic that has to allow for it. Importing it starts nothing. */
export interface Traits {
  /** Several tabs share a process, so a page that hangs may be held up by another. */
  sharesProcesses: boolean;
  /** An event tells of a redirect that is not followed. */
  reportsUnfollowedRedirects: boolean;
  /** Where `fetch` takes a compressed body that broke off for a whole one. Call it beforehand. */
  watchSize?(url: string): SizeWatch;
  /** In the history, each hop of a redirect has a time of its own. */
  timesEachHop: boolean;
  /** The narrowest range around a visit's time that holds the visit. */
  visitMarginsMs: [before: number, after: number];
}
