import { unquoted } from '../../css/font-family';
import { type Answers, askProbe } from '../probe/questions';
import { stylesheetAsset } from './assets';
import type { CaptureState } from './capture-state';
import { readableRules } from './sheets';

/** The families that the document's sheets declare, unless one of them cannot be read. */
function declaredFamilies(): Set<string> | undefined {
  const families = new Set<string>();
  const lists = [...document.styleSheets, ...document.adoptedStyleSheets].map(readableRules);
  for (const rules of lists) {
    if (!rules) return undefined;
    for (const rule of rules) {
      if (rule instanceof CSSFontFaceRule) {
        families.add(unquoted(rule.style.getPropertyValue('font-family')));
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) lists.push(readableRules(rule.styleSheet));
      } else if (rule instanceof CSSGroupingRule) {
        lists.push(rule.cssRules);
      }
    }
  }
  return families;
}

/** Whether a script made the face. Each is judged once, as that reads every rule of the page. */
const madeByScript = new WeakMap<FontFace, boolean>();

/** In a tab that has no probe, as a recorded one, such fonts can only be named. */
function undeclaredFonts(): Answers['fonts'] {
  const loaded = [...document.fonts].filter(({ status }) => status === 'loaded');
  const fresh = loaded.filter((face) => !madeByScript.has(face));
  const declared = fresh.length > 0 ? declaredFamilies() : undefined;
  for (const face of fresh) madeByScript.set(face, declared?.has(unquoted(face.family)) === false);
  const lost = loaded.filter((face) => madeByScript.get(face));
  return { css: '', lost: lost.map(({ family }) => unquoted(family)) };
}

/** Fonts that scripts added are in no stylesheet, so the saved page gets one for them. */
export function writeScriptFonts({ out, assets, missing }: CaptureState): void {
  if (document.fonts.size === 0) return;
  const { css, lost } = askProbe('fonts') ?? undeclaredFonts();
  for (const family of lost) missing.push(`font "${family}"`);
  if (!css) return;
  const index = assets.add(stylesheetAsset(css, out.base));
  out.cut({ kind: 'sheet', url: '', raw: '', index, adopted: true });
}
