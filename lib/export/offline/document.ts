import { ADDED_MARK } from '../../css/cuts';
import { escapeAttribute, escapeRawText } from '../../page/snapshot/escape';
import type { DocumentSnapshot, Reference, Snapshot } from '../../page/snapshot/format';
import { splitFragment } from '../../text/fragment';
import { Sprites } from './sprites';
import {
  dataUrl,
  join,
  type Locate,
  NOTHING,
  plainUrl,
  type Read,
  type Resource,
  readEmbedded,
  resourceUrl,
} from './targets';

const LOCAL = "'self' file: data:";
/** Whatever the markup holds, it runs nothing and loads nothing from outside the export. */
const POLICY = `default-src ${LOCAL}; style-src ${LOCAL} 'unsafe-inline'; script-src 'none'; connect-src 'none'; form-action 'none'; base-uri 'none'`;
const PREAMBLE = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta http-equiv="x-dns-prefetch-control" content="off">`;
const DOCTYPE = /^(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->)*<!doctype[^>]*>/is;

/** Files that can be shown in a frame as they are, since they hold no script of the page's. */
const PASSIVE = /^(image\/(?!svg)|video\/|audio\/|application\/pdf$|text\/plain$)/;

function documentAt({ documents }: Snapshot, index: number): DocumentSnapshot {
  const document = documents[index];
  if (!document) throw new RangeError(`The snapshot has no document ${index}.`);
  return document;
}

/** The DOM as it was captured, with its scripts and with its URLs untouched. */
export function renderRaw(snapshot: Snapshot, index: number): string {
  const html = join(documentAt(snapshot, index), ({ kind, raw, index = -1, adopted, offline }) => {
    if (kind !== 'sheet' || adopted) return raw;
    const css = escapeRawText(snapshot.assets[index]?.data ?? '', 'style');
    return `<style${offline ?? ''}>${css}</style>`;
  });
  // The file is UTF-8 whatever the page was, and a byte order mark overrules what it declares.
  const readsRight =
    /<meta[^>]+charset="?utf-8/i.test(html.slice(0, 1000)) || !/[^\0-~]/.test(html);
  return readsRight ? html : `\uFEFF${html}`;
}

function linkUrl({ url }: Reference, locate: Locate): string {
  if (url === '' || /^(javascript|data|blob):/.test(url)) return '#';
  const path = url.startsWith('http') ? locate({ kind: 'link', url }) : undefined;
  if (path === undefined) return escapeAttribute(url);
  return escapeAttribute(path.includes('#') ? path : path + splitFragment(url)[1]);
}

function frameUrl(reference: Reference, locate: Locate, embedded: Map<string, Resource>): string {
  const { url, index } = reference;
  const [address, fragment] = splitFragment(url);
  if (index !== undefined) {
    const path = locate({ kind: 'frame', url: address, index });
    return path ? plainUrl(path + fragment) : 'about:blank';
  }
  const resource = embedded.get(address);
  // A data: document takes on this one's policy, which a file would not.
  if (resource?.mimeType === 'image/svg+xml') return dataUrl(resource) + plainUrl(fragment);
  if (resource && PASSIVE.test(resource.mimeType)) return resourceUrl(reference, locate, embedded);
  const page = url.startsWith('http') ? locate({ kind: 'link', url }) : undefined;
  return page && /\.html(#|$)/.test(page) ? plainUrl(page) : 'about:blank';
}

async function renderOffline(
  document: DocumentSnapshot,
  locate: Locate,
  read: Read,
): Promise<string> {
  const { references } = document;
  const embedded = await readEmbedded(references, read);
  const spriteUrls = references.filter(({ kind }) => kind === 'sprite').map(({ url }) => url);
  const sprites = new Sprites(embedded, spriteUrls);
  const assetUrl = ({ index }: Reference): string =>
    plainUrl(locate({ kind: 'asset', url: '', index }) ?? NOTHING);

  const html = join(document, (reference) => {
    switch (reference.kind) {
      case 'link':
        return linkUrl(reference, locate);
      case 'swap':
        return reference.offline ?? '';
      case 'resource':
      case 'stylesheet':
        return resourceUrl(reference, locate, embedded);
      case 'frame':
        return frameUrl(reference, locate, embedded);
      case 'asset':
        return assetUrl(reference);
      case 'sheet':
        return `<link rel="stylesheet" href="${assetUrl(reference)}"${reference.offline ?? ''}${reference.adopted ? ` ${ADDED_MARK}` : ''}>`;
      case 'sprite':
        return sprites.definitions(reference);
      default:
        return sprites.href(reference.url);
    }
  });
  // Ahead of even the html tag, so that nothing of the page's comes before the policy.
  const start = DOCTYPE.exec(document.markup[0] ?? '')?.[0].length ?? 0;
  return html.slice(0, start) + PREAMBLE + html.slice(start);
}

/** One document of a snapshot as HTML, to be written as UTF-8. */
export async function renderDocument(
  snapshot: Snapshot,
  index: number,
  layout: 'offline' | 'raw',
  locate: Locate,
  read: Read,
): Promise<string> {
  if (layout === 'raw') return renderRaw(snapshot, index);
  return renderOffline(documentAt(snapshot, index), locate, read);
}
