/** Rules that this script may not read are rules that the page cannot have changed. */
export function readableRules(sheet: CSSStyleSheet): CSSRuleList | undefined {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

export function rulesText(sheet: CSSStyleSheet, withImports = true): string {
  let text = '';
  for (const rule of readableRules(sheet) ?? []) {
    if (withImports || !(rule instanceof CSSImportRule)) text += `${rule.cssText}\n`;
  }
  return text;
}

function reparsed(source: string): string {
  const sheet = new CSSStyleSheet();
  // A constructed sheet takes no imports, and would warn about them in the page's console.
  sheet.replaceSync(source.replace(/@import/gi, '@skipped'));
  return rulesText(sheet);
}

const parsedSources = new WeakMap<CSSStyleSheet, { source: string; rules: string }>();

/**
 * A sheet's text with the changes that scripts made through the CSSOM. The source is kept where it
 * can be, as the browser's own rendering of rules loses some shorthands that hold variables.
 */
export function currentText(sheet: CSSStyleSheet, source: string): string {
  if (source.trim() === '') return rulesText(sheet) || source;
  let parsed = parsedSources.get(sheet);
  if (parsed?.source !== source) {
    parsed = { source, rules: reparsed(source) };
    parsedSources.set(sheet, parsed);
  }
  const live = rulesText(sheet, false);
  if (live === parsed.rules) return source;
  const canAppend = live.startsWith(parsed.rules) && /}\s*$/.test(source);
  return canAppend ? `${source}\n${live.slice(parsed.rules.length)}` : rulesText(sheet);
}
