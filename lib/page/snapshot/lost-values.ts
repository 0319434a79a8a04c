import type { Root } from '../roots';

const INNERMOST_RULE = /(?<=^|[{}])([^{}]+)\{([^{}]*)\}/g;
/** A custom property may well be empty. */
const EMPTY_VALUE = /(?<=\s)([a-z][\w-]*): (?=;| !important;)/g;

function styleOf(selector: string, root: Root): CSSStyleDeclaration | undefined {
  const [, subject = selector, pseudo] = /^([^,]*?)(::[\w-]+)$/.exec(selector) ?? [];
  try {
    const isHost = 'host' in root && /^:host(\([^)]*\))?$/.test(subject);
    const element = isHost ? root.host : root.querySelector(subject);
    return element ? getComputedStyle(element, pseudo) : undefined;
  } catch {
    // A keyframe's position is no selector.
    return undefined;
  }
}

/**
 * Browsers write `font: var(--body); font-weight: 600` back with all other parts of `font` empty.
 * Those are filled in from the first element that the rule styles.
 */
export function withLostValues(css: string, root: Root): string {
  if (css.search(EMPTY_VALUE) < 0) return css;
  return css.replace(INNERMOST_RULE, (rule, selector: string, body: string) => {
    const style = body.search(EMPTY_VALUE) >= 0 && styleOf(selector.trim(), root);
    if (!style) return rule;
    const filled = body.replace(EMPTY_VALUE, (empty, name) => empty + style.getPropertyValue(name));
    return `${selector}{${filled}}`;
  });
}
