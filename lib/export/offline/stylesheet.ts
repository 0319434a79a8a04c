import { fromBase64 } from '@exodus/bytes/base64.js';
import type { Bytes } from '../../capture/exchange';
import { cutStylesheet, type Stylesheet, stylesheetText } from '../../css/references';
import type { Asset } from '../../page/snapshot/format';
import { join, type Locate, type Read, readEmbedded, resourceUrl } from './targets';

async function rewrite(
  css: string,
  url: string,
  locate: Locate,
  read: Read,
  adopted = false,
): Promise<string> {
  const sheet = cutStylesheet(css, url, adopted);
  const embedded = await readEmbedded(sheet.references, read);
  // It inherits UTF-8 from its page. With a rule saying so, Chromium parses it again at each use.
  return join(sheet, (reference) =>
    reference.kind === 'swap'
      ? (reference.offline ?? '')
      : resourceUrl(reference, locate, embedded),
  ).replace(/^(@charset "[^"]*";)+/, '');
}

/** A stylesheet for the offline layout, to be written as UTF-8. */
export function rewriteStylesheet(sheet: Stylesheet, locate: Locate, read: Read): Promise<string> {
  return rewrite(stylesheetText(sheet), sheet.url, locate, read);
}

/** The file of one of a snapshot's assets. */
export async function renderAsset(asset: Asset, locate: Locate, read: Read): Promise<Bytes> {
  if (asset.encoding === 'base64') return fromBase64(asset.data) as Bytes;
  return new TextEncoder().encode(await rewrite(asset.data, asset.base ?? '', locate, read, true));
}
