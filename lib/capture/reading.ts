import type { FoundLink } from '../crawl/link';
import type { Snapshot } from '../page/snapshot/format';

/** Everything read from a page and its frames at one moment, before redaction. */
export interface PageReading {
  url: string;
  title: string;
  snapshot: Snapshot;
  links: FoundLink[];
  /** What the page's secret fields hold. The snapshot leaves those fields' values out. */
  secrets: string[];
  /** What is shown and that no request could get: canvases, blobs and fonts, by their names. */
  missing?: string[];
  /** The page shows a password field to sign in with. */
  asksForSignIn: boolean;
  /** It was read as served, and is little more than scripts. */
  needsRendering?: boolean;
}
