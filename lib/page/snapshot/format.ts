/** A place in a document's markup where a URL, a frame or a generated asset stands. */
export interface Reference {
  kind: 'link' | 'resource' | 'stylesheet' | 'frame' | 'asset';
  /** Absolute. */
  url: string;
  /** The markup that stood here. */
  raw: string;
  /** For a frame, its index in `documents`; for an asset, in `assets`. */
  index?: number;
}

export interface DocumentSnapshot {
  url: string;
  /** The serialised DOM, cut at its references: markup[0], references[0], markup[1] and so on. */
  markup: string[];
  references: Reference[];
}

/** What a page made by itself and no response holds: a canvas, a blob, a constructed sheet. */
export interface Asset {
  mimeType: string;
  encoding: 'text' | 'base64';
  data: string;
}

/** A page as it stood at one moment. This is stored as JSON, so it is part of the stored format. */
export interface Snapshot {
  /** The top document first, then its frames. */
  documents: DocumentSnapshot[];
  assets: Asset[];
}
