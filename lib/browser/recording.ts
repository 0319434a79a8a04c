import type { Bytes } from '../capture/exchange';
import type { Verdict } from '../crawl/reasons';
import { isSignOnHop } from '../crawl/sign-on-hop';
import type { WatchMessage } from '../page/watch/messages';
import type { RecordedTraffic } from './recorded-traffic';
import type { CapturedTab, OpenRequest } from './tab';

/** What happens in the user's own tabs. */
export type TabEvent = { tabId: number } & (
  | { type: 'message'; frameId: number; documentId?: string; message: WatchMessage }
  | {
      type: 'committed';
      frameId: number;
      documentId?: string;
      url: string;
      by: 'form' | 'user' | 'page';
    }
  | { type: 'failed'; url: string; verdict: Verdict }
  | { type: 'opened'; openedId: number }
  | { type: 'activated' | 'closed' }
);

/** A file that the browser is saving for the user. The browser does not say from which tab. */
export interface Download {
  /** After any redirects. */
  url: string;
  /** The URL that was first asked for, and the page that asked. */
  sources: string[];
  /** Resolves when it has ended, with a size only if it is whole. */
  ended: Promise<{ name: string; size?: number }>;
}

export interface RecordedTabOptions {
  /** Only the traffic of pages for which this holds is read. */
  covers(url: string): boolean;
  isStored(url: string): boolean;
  onResponse(): void;
  /** Responses can no longer be read, or can again. */
  onTraffic(isRead: boolean): void;
}

/** Whether a request of a recorded tab, which shows `pageUrl`, is to be read. */
export function isRecorded(
  { url, kind, isTopDocument }: Pick<OpenRequest, 'url' | 'kind' | 'isTopDocument'>,
  pageUrl: string,
  { covers }: RecordedTabOptions,
): boolean {
  if (isTopDocument) return covers(url);
  const isSilentSignOn = kind === 'document' && isSignOnHop(url) && !covers(url);
  return covers(pageUrl) && !isSilentSignOn;
}

/** One of the user's tabs while it is recorded. It works on when its traffic cannot be read. */
export interface RecordedTab extends CapturedTab {
  readonly traffic: RecordedTraffic;
  /** Starts reading its traffic, if that is not being done and the browser allows it now. */
  connect(): Promise<void>;
  /** The bytes of a finished download, in a browser whose traffic leaves them out. */
  readDownload?(url: string): Promise<Bytes | undefined>;
  /** Leaves the tab to the user. */
  release(): Promise<void>;
}

export interface RecordingBrowser {
  /** Returns what stops the events. */
  listen(listener: (event: TabEvent) => void): () => void;
  watchDownloads(listener: (download: Download) => void): () => void;
  /** Opens an empty tab in front. */
  open(): Promise<number>;
  navigate(tabId: number, url: string): Promise<void>;
  /** Nothing when the tab has closed or is private. */
  urlOf(tabId: number): Promise<string | undefined>;
  /** The tab that the user is looking at. */
  frontTab(): Promise<number | undefined>;
  adopt(tabId: number, options: RecordedTabOptions): RecordedTab;
  /** A run's tabs, for as long as the browser is open. */
  rememberTabs(runId: string, tabIds: number[]): Promise<void>;
  recallTabs(runId: string): Promise<number[] | undefined>;
}
