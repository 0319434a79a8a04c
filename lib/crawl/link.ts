import type { Verdict } from './reasons';

/** Where a URL was found. */
export type LinkSource =
  | 'start'
  | 'link'
  | 'frame'
  | 'refresh'
  | 'header'
  | 'stylesheet'
  | 'manifest'
  | 'script'
  | 'popup'
  | 'redirect'
  | 'form'
  | 'sitemap'
  | 'api'
  | 'explore'
  | 'recorded';

export interface PostBody {
  contentType: string;
  body: string;
}

/** On several machines: the usable form of a redacted URL or body is in one worker's memory. */
export interface Held {
  /** The identity of the usable form, which its stand-ins may not tell from another's. */
  key: string;
  worker: string;
  /** The page on which any other worker can find it. */
  from?: Target;
}

/** What to request. */
export type Target = Pick<FoundLink, 'url' | 'post' | 'held'>;

/** A URL that a page names, with what the guard needs to judge it. */
export interface FoundLink {
  /** Absolute. */
  url: string;
  source: LinkSource;
  /** What a person or a screen reader is told: text, title, label, icon names. */
  label?: string;
  /** Markup that marks a command. */
  marks?: ('confirm' | 'method-override')[];
  post?: PostBody;
  held?: Held;
  /** Set by a source that already knows why it is not to be followed. */
  verdict?: Verdict;
}
