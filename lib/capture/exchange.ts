export type Bytes = Uint8Array<ArrayBuffer>;

export type Header = [name: string, value: string];

export type ResourceKind =
  'document' | 'stylesheet' | 'script' | 'image' | 'font' | 'media' | 'data' | 'other';

/** Why a response has no body, or only the start of one. */
export type BodyGap = 'unavailable' | 'too-large' | 'truncated' | 'stream';

/** One request and its response. Each hop of a redirect is an exchange of its own. */
export interface Exchange {
  /** Without a fragment. */
  url: string;
  method: string;
  kind: ResourceKind;
  requestHeaders: Header[];
  requestBody?: Bytes;
  status: number;
  statusText: string;
  headers: Header[];
  /** Lower case, without parameters. */
  mimeType: string;
  /** The exact bytes, after any content encoding is undone. */
  body?: Bytes;
  gap?: BodyGap;
  redacted?: boolean;
  startedAt: number;
  /** How long the server took to begin its answer. Not stored. */
  waitedMs?: number;
  /** It was loaded as a tab's top document. Not stored. */
  isTopDocument?: boolean;
}

export function headerValue(headers: Header[], name: string): string | undefined {
  return headers.find(([candidate]) => candidate.toLowerCase() === name)?.[1];
}

export function joinBytes(parts: Uint8Array[]): Bytes {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Marks a look into the browser's cache by the content script, which is not the page's traffic. */
export const CACHE_PROBE_HEADER = 'x-dragline-cache-probe';
