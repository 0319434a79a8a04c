import { toBase64 } from '@exodus/bytes/base64.js';
import type { Bytes } from '../../capture/exchange';
import type { Reference } from '../../page/snapshot/format';
import { splitFragment, withoutFragment } from '../../text/fragment';

/** Something that a saved page points at. Only a link's URL has its fragment. */
export interface Target {
  kind: 'link' | 'resource' | 'stylesheet' | 'frame' | 'asset';
  url: string;
  /** For a frame, its index in the snapshot's documents; for an asset, in its assets. */
  index?: number;
}

/** The URL of a target in the export, relative to the file being written, if it is there. */
export type Locate = (target: Target) => string | undefined;

export interface Resource {
  bytes: Bytes;
  mimeType: string;
}

/** A stored response, for the few that have to be copied into the file being written. */
export type Read = (url: string) => Promise<Resource | undefined>;

/** Loads nothing and asks no server. */
export const NOTHING = 'data:,';

const percent = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).padStart(2, '0').toUpperCase()}`;

/** In this form a URL can stand in an attribute, in a srcset and in CSS, quoted or not. */
export function plainUrl(url: string): string {
  return url.replace(/[\0- "&'()<>\\\x7f]/g, percent);
}

export function dataUrl({ bytes, mimeType }: Resource): string {
  return `data:${plainUrl(mimeType.replace(/[,#].*/s, ''))};base64,${toBase64(bytes)}`;
}

/** Where an image, font or stylesheet is. `embedded` holds those that `needsBody` asked for. */
export function resourceUrl(
  { kind, url, embed }: Reference,
  locate: Locate,
  embedded: Map<string, Resource>,
): string {
  const [address, fragment] = splitFragment(url);
  const resource = embed && embedded.get(address);
  if (resource) return dataUrl(resource) + plainUrl(fragment);
  const path = address && locate({ kind: kind === 'stylesheet' ? kind : 'resource', url: address });
  return path ? plainUrl(path + fragment) : NOTHING;
}

function needsBody({ kind, embed, index }: Reference): boolean {
  return embed === true || kind === 'sprite' || (kind === 'frame' && index === undefined);
}

/** The responses that these references need copied in, by URL. */
export async function readEmbedded(
  references: Reference[],
  read: Read,
): Promise<Map<string, Resource>> {
  const embedded = new Map<string, Resource>();
  for (const url of new Set(references.filter(needsBody).map((it) => withoutFragment(it.url)))) {
    const resource = url && (await read(url));
    if (resource) embedded.set(url, resource);
  }
  return embedded;
}

export function join(
  { markup, references }: { markup: string[]; references: Reference[] },
  render: (reference: Reference) => string,
): string {
  let text = markup[0] ?? '';
  references.forEach((reference, index) => {
    text += render(reference) + markup[index + 1];
  });
  return text;
}
