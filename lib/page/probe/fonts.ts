import { unquoted } from '../../css/font-family';
import { type Answers, answer } from './questions';
import { noteInstances } from './wrap';

/** A snapshot travels in one message, which has to stay well under the browser's limit. */
const MOST_FONT_BYTES = 16 * 1024 * 1024;

const DESCRIPTORS = {
  style: 'font-style',
  weight: 'font-weight',
  stretch: 'font-stretch',
  unicodeRange: 'unicode-range',
  featureSettings: 'font-feature-settings',
  variationSettings: 'font-variation-settings',
  ascentOverride: 'ascent-override',
  descentOverride: 'descent-override',
  lineGapOverride: 'line-gap-override',
  sizeAdjust: 'size-adjust',
};

/** As it is given to the constructor, or null where that was too large to keep. */
type Source = string | Uint8Array | null;

function ruleOf(face: FontFace, source: string | Uint8Array): string {
  const src =
    typeof source === 'string'
      ? source
      : `url(data:font/ttf;base64,${btoa(Array.from(source, (byte) => String.fromCharCode(byte)).join(''))})`;
  const descriptors = Object.entries(DESCRIPTORS).map(([key, name]) => {
    const value = face[key as keyof FontFace];
    return value ? `;${name}:${value}` : '';
  });
  return `@font-face{font-family:"${CSS.escape(unquoted(face.family))}";src:${src}${descriptors.join('')}}\n`;
}

/** Remembers the sources of fonts that scripts make, which a `FontFace` does not give back. */
export function watchFonts(): void {
  const sources = new WeakMap<FontFace, Source>();
  let room = MOST_FONT_BYTES;

  /** A copy, as the page may use its buffer again. */
  function kept(given: unknown): Source {
    const isBuffer = Object.prototype.toString.call(given) === '[object ArrayBuffer]';
    if (!isBuffer && !ArrayBuffer.isView(given)) return String(given);
    const view = isBuffer ? new DataView(given as ArrayBuffer) : (given as ArrayBufferView);
    if (view.byteLength > room) return null;
    room -= view.byteLength;
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();
  }

  window.FontFace = noteInstances(FontFace, (face, [, source]) => sources.set(face, kept(source)));

  answer('fonts', () => {
    const fonts: Answers['fonts'] = { css: '', lost: [] };
    for (const face of document.fonts) {
      const source = sources.get(face);
      if (source === undefined || !face.status.startsWith('load')) continue;
      if (source === null) fonts.lost.push(unquoted(face.family));
      else fonts.css += ruleOf(face, source);
    }
    return fonts;
  });
}
