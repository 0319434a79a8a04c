import { pageText } from '../../capture/compare/page-text';
import type { Bytes } from '../../capture/exchange';
import { parseSnapshot, unpackBody } from '../../store/bodies';
import type { Database } from '../../store/database';
import type { Body, Capture } from '../../store/records';
import { extensionOf } from '../files/url-paths';
import { responsesSeenBy } from '../offline/seen-responses';
import { renderSnapshot } from '../snapshot-parts';
import { type Member, payloadOf, resourceRecord } from './record';

/** Replay rewrites only http(s) URLs, so frames and assets get a host that cannot exist. */
const PARTS_ORIGIN = 'https://snapshots.dragline.invalid/';
const HTML = 'text/html; charset=utf-8';

export interface PageOrder {
  capture: Capture;
  body: Body;
  /** The snapshot gets a record under each. */
  urls: string[];
  /** The export holds the response that this capture was made from. */
  hasOwnResponse: boolean;
  wantsText: boolean;
}

export interface RenderedPage {
  members: Member[];
  /** Its frames and assets, which other pages may have too. */
  parts: { url: string; type: string; bytes: Bytes }[];
  text?: string;
}

/** The part of archiving a page that takes time. It shares nothing, so any thread can do it. */
export async function renderPage(db: Database, order: PageOrder): Promise<RenderedPage> {
  const { capture } = order;
  const snapshot = parseSnapshot(await unpackBody(order.body));
  const text = order.wantsText ? pageText(snapshot) : undefined;
  const parts: RenderedPage['parts'] = [];
  // Its response says all that such a snapshot would.
  if (snapshot.asServed && order.hasOwnResponse) return { members: [], parts, text };

  const seen = responsesSeenBy(db, capture);
  // An unreadable body was reported when its own record was due.
  const read = (url: string) => seen(url).catch(() => undefined);
  const html = await renderSnapshot(snapshot, 'offline', {
    resolvers: (_isTop, partOf) => [(target) => partOf(target) ?? target.url, read],
    place: async ({ bytes, mimeType, hash }) => {
      const url = PARTS_ORIGIN + hash + extensionOf(mimeType);
      parts.push({ url, type: mimeType === 'text/html' ? HTML : mimeType, bytes });
      return url;
    },
  });
  const payload = await payloadOf(html);
  const members = await Promise.all(
    order.urls.map((url) => resourceRecord({ url, time: capture.capturedAt, type: HTML }, payload)),
  );
  return { members, parts, text };
}
