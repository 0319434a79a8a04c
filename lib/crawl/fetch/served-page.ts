import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import sniffEncoding from 'html-encoding-sniffer';
import { isLabelledPage, isUnlabelledPage } from '../../browser/documents';
import { type Exchange, headerValue } from '../../capture/exchange';
import { snapshotFromHtml } from '../../capture/parse-html';
import type { PageReading } from '../../capture/reading';
import { ParsedPage } from '../markup/parsed-page';

export function isWebPage(response: Exchange): boolean {
  return isLabelledPage(response.headers) || isUnlabelledPage(response);
}

/** Reads a page's snapshot, title and links in one pass over its HTML. */
export function readServedPage(
  { body = new Uint8Array(), headers }: Exchange,
  url: string,
): PageReading {
  const declared = /charset="?([^\s";]+)/i.exec(headerValue(headers, 'content-type') ?? '')?.[1];
  const charset = sniffEncoding(body, {
    transportLayerEncodingLabel: declared,
    defaultEncoding: 'UTF-8',
  });
  const page = new ParsedPage(url, charset);
  const snapshot = snapshotFromHtml(legacyHookDecode(body, charset), url, page, charset);
  snapshot.asServed = true;
  const { title = '', asksForSignIn, isShell: needsRendering } = page;
  return { url, title, snapshot, links: page.links(), secrets: [], asksForSignIn, needsRendering };
}
