import type { OpenConnection } from './connection';
import type { Downloads } from './downloads';
import type { StartWorkers } from './export-workers';
import type { RecordingBrowser } from './recording';
import type { CrawlTab, CrawlTabOptions } from './tab';

// What chromium/ and firefox/ each provide. The rest of the code imports `#platform/background` or
// `#platform/page`, and the build decides which folder that is.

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
