/** A place in a document's markup that differs between the raw and the offline layout. */
export interface Reference {
  /**
   * The first five stand where a URL does. `sheet` is a whole style element whose text is an asset.
   * `swap` is markup that the offline layout leaves out, adds or replaces. `sprite` marks where
   * the offline layout copies in a drawing from another SVG file, and `symbol` points at that copy.
   */
  kind:
    | ('link' | 'resource' | 'stylesheet' | 'frame' | 'asset')
    | ('sheet' | 'swap' | 'sprite' | 'symbol');
  /** Absolute; empty where no URL stands. */
  url: string;
  /** The markup that stood here. */
  raw: string;
  /** For a frame, its index in `documents`; for an asset or a sheet, in `assets`. */
  index?: number;
  /** What the offline layout writes: all of a swap, or a sheet's attributes. */
  offline?: string;
  /** Browsers refuse to load it from a file, so the offline layout writes it as a data: URL. */
  embed?: true;
  /** A font source that is only tried when an earlier one fails. */
  fallback?: true;
  /** The page's rules reached into this sprite, as they do in Firefox. */
  isStyled?: true;
  /** A sheet that was adopted, and so is no part of the raw markup. */
  adopted?: true;
}

export interface DocumentSnapshot {
  url: string;
  /** The encoding that its stylesheets inherit, unless that is UTF-8. */
  charset?: string;
  /** The serialised DOM, cut at its references: markup[0], references[0], markup[1] and so on. */
  markup: string[];
  references: Reference[];
}

/** What a page made by itself and no response holds: a canvas, a blob, a constructed sheet. */
export interface Asset {
  mimeType: string;
  encoding: 'text' | 'base64';
  data: string;
  /** The folder that a stylesheet's relative URLs start from. */
  base?: string;
}

/** A page as it stood at one moment. This is stored as JSON, so it is part of the stored format. */
export interface Snapshot {
  /** The top document first, then its frames. */
  documents: DocumentSnapshot[];
  assets: Asset[];
  /** It was read from the server's HTML, and no browser rendered it. */
  asServed?: true;
}
