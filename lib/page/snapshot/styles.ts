import type { Root } from '../roots';
import { stylesheetAsset } from './assets';
import type { CaptureState } from './capture-state';
import { escapeAttribute, escapeRawText, escapeText } from './escape';
import { withLostValues } from './lost-values';
import { currentText, rulesText } from './sheets';
import type { StartTag } from './start-tag';

/** From this length, a style element in a shadow root is stored once for all that repeat it. */
const SHARED_LENGTH = 1024;
const NEVER = 'not all';

const mediaAttribute = (media: string): string =>
  media ? ` media="${escapeAttribute(media)}"` : '';

export function describeLink(tag: StartTag, link: HTMLLinkElement): void {
  const { sheet } = link;
  if (!sheet?.href) return;
  const { out, assets } = tag.state;
  if (sheet.disabled) {
    tag.rawOnly.add('href');
    return;
  }
  const { href } = sheet;
  if (href === link.href && !href.startsWith('blob:')) return;
  tag.rawOnly.add('href');
  tag.additions.push(() => {
    // After pushState a relative address no longer leads to the sheet that is in use.
    if (!href.startsWith('blob:')) return out.attribute('link', 'href', href, 'stylesheet');
    out.write(' href="');
    const index = assets.add(stylesheetAsset(rulesText(sheet), out.base));
    out.cut({ kind: 'asset', url: '', raw: '', index });
    out.write('"');
  });
}

/** Writes the whole element. */
export function writeStyle(tag: StartTag, style: HTMLStyleElement | SVGStyleElement): void {
  const { out, assets } = tag.state;
  const { sheet } = style;
  const source = style.textContent ?? '';
  const current = sheet ? currentText(sheet, source) : source;
  const css = current === source ? source : withLostValues(current, style.getRootNode() as Root);
  const isHtml = style instanceof HTMLStyleElement;
  // Without a sheet it was refused by the page's own policy, which a saved page does not have.
  const isOff = !sheet || sheet.disabled;

  const isShared = css.length >= SHARED_LENGTH && style.getRootNode() instanceof ShadowRoot;
  if (isHtml && isShared && !isOff) {
    const index = assets.add(stylesheetAsset(css, out.base));
    out.cut({ kind: 'sheet', url: '', raw: '', index, offline: mediaAttribute(style.media) });
    return;
  }
  if (isOff) tag.override('media', NEVER);
  out.write('<style');
  tag.writeAttributes();
  out.write('>');
  if (isHtml) out.css(escapeRawText(css, 'style'), (text) => text);
  else out.css(css, escapeText);
  out.write('</style>');
}

/** Adopted sheets come after all others in the cascade, so they are linked from the root's end. */
export function writeAdoptedSheets(state: CaptureState, root: Root): void {
  const { out, assets, adopted } = state;
  for (const sheet of root.adoptedStyleSheets) {
    if (sheet.disabled) continue;
    const index =
      adopted.get(sheet) ??
      assets.add(stylesheetAsset(withLostValues(rulesText(sheet), root), out.base));
    adopted.set(sheet, index);
    const offline = mediaAttribute(sheet.media.mediaText);
    out.cut({ kind: 'sheet', url: '', raw: '', index, adopted: true, ...(offline && { offline }) });
  }
}
