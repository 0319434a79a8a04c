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
  /** Set by a source that already knows why it is not to be followed. */
  verdict?: Verdict;
}
