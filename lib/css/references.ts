import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { type Bytes, type Header, headerValue } from '../capture/exchange';
import type { Reference } from '../page/snapshot/format';
import { MarkupWriter } from '../page/snapshot/writer';

export interface Stylesheet {
  bytes: Bytes;
  url: string;
  headers: Header[];
  /** The encoding of the document that loaded it. */
  documentCharset?: string | undefined;
}

/** The text, in the encoding that CSS prescribes: BOM, header, @charset, then the document's. */
export function stylesheetText({ bytes, headers, documentCharset }: Stylesheet): string {
  const labels = [
    headerValue(headers, 'content-type')?.match(/charset="?([^\s";]+)/i)?.[1],
    // A rule that can be read as ASCII is not in UTF-16, whatever it says.
    String.fromCharCode(...bytes.subarray(0, 64))
      .match(/^@charset "([^"]+)";/)?.[1]
      ?.replace(/^utf-16.*/i, 'utf-8'),
    documentCharset,
  ];
  const encoding = labels.map((label) => label && normalizeEncoding(label)).find(Boolean);
  return legacyHookDecode(bytes, encoding || 'utf-8');
}

/** A stylesheet cut at its references, as a document is. */
export function cutStylesheet(css: string, url: string, adopted = false): MarkupWriter {
  const out = new MarkupWriter(url);
  out.css(css, (text) => text, adopted);
  return out.end();
}

/** The images, fonts and further stylesheets that a stylesheet names, with absolute URLs. */
export function stylesheetReferences(css: string, url: string): Reference[] {
  return cutStylesheet(css, url).references.filter((reference) => reference.url !== '');
}
