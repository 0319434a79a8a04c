import { stylesheetReferences, stylesheetText } from '../css/references';
import type { Reference, Snapshot } from '../page/snapshot/format';
import { withoutFragment } from '../text/fragment';
import { type Exchange, headerValue, type ResourceKind } from './exchange';

export interface ResourceSource {
  /** It is already stored in this run, or was already tried. */
  has(url: string): boolean;
  get(url: string, kind: ResourceKind): Promise<Exchange[]>;
}

export interface Fetched {
  exchanges: Exchange[];
  /** URLs that gave no whole answer. An error status is an answer. */
  missing: string[];
}

/** For one page. An icon set can name thousands of files, and imports can go on for ever. */
export const MOST_FETCHES = 2000;
/** Of one stylesheet: what the page did not load, as it is for hovering or another screen size. */
const MOST_SPARE_FILES = 100;
/** As many as a browser opens connections to one host. */
const AT_ONCE = 6;

const LOOKS = new Set<ResourceKind>(['stylesheet', 'image', 'font', 'media']);
const FONT = /\.(woff2?|[ot]tf)(\?|$)/i;
const MEDIA = /\.(mp[34]|m4[av]|webm|og[gav]|mov|wav|flac|vtt)(\?|$)/i;

function isWhole({ status, headers, body, gap }: Exchange): boolean {
  if (gap === 'too-large' || gap === 'stream') return true;
  if (status === 206) {
    const size = headerValue(headers, 'content-range')?.match(/^bytes 0-\d+\/(\d+)$/)?.[1];
    return !gap && body?.length === Number(size);
  }
  return status >= 300 ? status !== 304 || body !== undefined : !gap;
}

function kindOf({ kind, url, fallback }: Reference): ResourceKind | undefined {
  if (kind === 'stylesheet') return kind;
  if (fallback || (kind !== 'resource' && kind !== 'sprite')) return undefined;
  return FONT.test(url) ? 'font' : MEDIA.test(url) ? 'media' : 'image';
}

/** Frames that loaded a page whose DOM could not be read. */
function unreadFrames({ documents }: Snapshot, exchanges: Exchange[]): string[] {
  const isPage = ({ kind, mimeType }: Exchange) => kind === 'document' && mimeType === 'text/html';
  const loaded = new Set(exchanges.filter(isPage).map(({ url }) => url));
  return documents
    .flatMap(({ references }) => references.filter(({ kind, index }) => kind === 'frame' && !index))
    .map(({ url }) => withoutFragment(url))
    .filter((url) => loaded.has(url));
}

/**
 * Gets what a snapshot needs to look right and the traffic did not deliver: what was loaded before
 * recording began or from memory, sent in ranges, or not loaded yet.
 */
export async function fetchMissing(
  snapshot: Snapshot,
  exchanges: Exchange[],
  source: ResourceSource,
): Promise<Fetched> {
  const fetched: Fetched = { exchanges: [], missing: [] };
  const seen = new Set(exchanges.filter(isWhole).map(({ url }) => url));
  const queue: { url: string; kind: ResourceKind }[] = [];

  const want = (address: string, kind: ResourceKind | undefined): void => {
    if (!kind || !/^https?:/.test(address)) return;
    const url = withoutFragment(address);
    if (seen.has(url)) return;
    seen.add(url);
    if (source.has(url)) return;
    if (queue.length < MOST_FETCHES) queue.push({ url, kind });
    else fetched.missing.push(url);
  };
  const wantAll = (references: Reference[]): void => {
    for (const reference of references) want(reference.url, kindOf(reference));
  };

  const referencesOf = (sheet: Exchange): Reference[] => {
    if (sheet.status >= 300 || !sheet.body) return [];
    const documentCharset = snapshot.documents[0]?.charset;
    const css = stylesheetText({ ...sheet, bytes: sheet.body, documentCharset });
    return stylesheetReferences(css, sheet.url);
  };

  const get = async (url: string, kind: ResourceKind): Promise<void> => {
    // Another page may have asked for it while this one waited its turn.
    if (source.has(url)) return;
    const hops = await source.get(url, kind).catch(() => []);
    fetched.exchanges.push(...hops);
    const answer = hops.at(-1);
    if (!answer || answer.gap || !isWhole(answer)) {
      fetched.missing.push(url);
    } else if (kind === 'stylesheet') {
      wantAll(referencesOf(answer));
    }
  };

  for (const { url, kind, method, gap, mimeType } of exchanges) {
    if (method === 'GET' && LOOKS.has(kind)) want(url, kind);
    // A second answer would not be the one that the page ran with.
    else if (gap === 'truncated' && mimeType !== 'text/event-stream' && !seen.has(url)) {
      fetched.missing.push(url);
    }
  }
  for (const { references } of snapshot.documents) wantAll(references);
  for (const { encoding, data, base } of snapshot.assets) {
    if (encoding === 'text' && base) wantAll(stylesheetReferences(data, base));
  }
  const needed = queue.length;
  for (const sheet of exchanges) {
    if (sheet.kind !== 'stylesheet' || source.has(sheet.url)) continue;
    const files = referencesOf(sheet).filter((it) => it.kind === 'resource' && !it.fallback);
    wantAll(files.slice(0, MOST_SPARE_FILES));
  }
  const spare = new Set(queue.slice(needed).map(({ url }) => url));

  const running = new Set<Promise<void>>();
  for (let next = 0; next < queue.length || running.size > 0; ) {
    const item = running.size < AT_ONCE && queue[next];
    if (!item) {
      await Promise.race(running);
      continue;
    }
    next++;
    const request = get(item.url, item.kind).finally(() => running.delete(request));
    running.add(request);
  }
  const missing = fetched.missing.filter((url) => !spare.has(url));
  return { ...fetched, missing: [...missing, ...unreadFrames(snapshot, exchanges)] };
}
