import { type CSSToken, TokenType, tokenizer } from '@csstools/css-tokenizer';

/** Marks, in a saved page, a custom element that was not defined when the page was captured. */
export const UNDEFINED_MARK = 'data-dragline-undefined';
/** States that only a script can set. A saved page has a mark for each, as `stateMark` names it. */
export const SCRIPTED_STATES = ['modal', 'popover-open', 'indeterminate'];
export const stateMark = (state: string): string => `data-dragline-${state}`;
/** Marks an element that the offline layout added. */
export const ADDED_MARK = 'data-dragline-added';

interface Span {
  start: number;
  end: number;
}

/** A URL, without its quotes or brackets. */
export interface UrlCut extends Span {
  kind: 'resource' | 'stylesheet';
  /** With its escapes undone. */
  value: string;
  embed?: true;
  fallback?: true;
}

/** A pseudo-class, without its colon, that would match differently in a saved page. */
export interface SelectorCut extends Span {
  kind: 'selector';
  replacement: string;
}

const LAST = `nth-last-child(1 of :where(:not([${ADDED_MARK}])))`;
/** Each replacement has the specificity of the original. */
const SELECTORS = new Map([
  ['defined', `not([${UNDEFINED_MARK}])`],
  ...SCRIPTED_STATES.map((state) => [state, `is(:${state},[${stateMark(state)}])`] as const),
]);
/** An adopted sheet is linked from the end of its root, and must not count as a child there. */
const ADOPTED_SELECTORS = new Map([
  ...SELECTORS,
  ['last-child', LAST],
  ['only-child', `${LAST}:where(:first-child)`],
]);

const MAY_HAVE_CUTS = /url\(|@import|image-set\(|:(defined|modal|popover-open|indeterminate)|\\/i;
/** These load with CORS, which no file: URL passes. A custom property can end up in any of them. */
const NEEDS_CORS = /^(--|(-webkit-)?mask|shape-outside$)/;
const TAKES_STRINGS = /^(url|(-webkit-)?image-set)$/;
const UNSUPPORTED_FONT = /\.(eot|svg)([?#]|$)/i;

function urlSpan([type, text, start, last]: CSSToken): Span {
  if (type === TokenType.String) {
    const closed = text.length > 1 && text.endsWith(text.charAt(0));
    return { start: start + 1, end: closed ? last : last + 1 };
  }
  return { start: start + text.indexOf('(') + 1, end: text.endsWith(')') ? last : last + 1 };
}

/** The places in a stylesheet or style attribute that a saved page needs rewritten, in order. */
export function cssCuts(css: string, adopted = false): (UrlCut | SelectorCut)[] {
  if (!adopted && !MAY_HAVE_CUTS.test(css)) return [];
  const selectors = adopted ? ADOPTED_SELECTORS : SELECTORS;
  const cuts: (UrlCut | SelectorCut)[] = [];
  const tokens = tokenizer({ css });
  const functions: string[] = [];
  /** The property or at-rule that the current statement began with. */
  let subject: string | undefined;
  let hasUrl = false;
  let previous: TokenType | undefined;
  /** They count once a block opens: `animation:modal 1s` reads like a selector until then. */
  let pending: SelectorCut[] = [];

  const addUrl = (token: CSSToken, value: string): void => {
    if (subject === '@namespace' || subject === '@supports') return;
    const kind = subject === '@import' ? 'stylesheet' : 'resource';
    const cut: UrlCut = { kind, value, ...urlSpan(token) };
    if (NEEDS_CORS.test(subject ?? '')) cut.embed = true;
    if (subject === 'src' && (hasUrl || UNSUPPORTED_FONT.test(value))) cut.fallback = true;
    else hasUrl = true;
    if (!/^\s*($|#|data:)/i.test(value)) cuts.push(cut);
  };

  for (let token = tokens.nextToken(); token[0] !== TokenType.EOF; token = tokens.nextToken()) {
    switch (token[0]) {
      case TokenType.Ident: {
        const name = token[4].value.toLowerCase();
        const replacement = previous === TokenType.Colon && selectors.get(name);
        if (replacement) {
          pending.push({ kind: 'selector', replacement, start: token[2], end: token[3] + 1 });
        }
        subject ??= name;
        break;
      }
      case TokenType.AtKeyword:
        subject = `@${token[4].value.toLowerCase()}`;
        break;
      case TokenType.Function:
        functions.push(token[4].value.toLowerCase());
        break;
      case TokenType.OpenParen:
        functions.push('');
        break;
      case TokenType.CloseParen:
        functions.pop();
        break;
      case TokenType.URL:
        addUrl(token, token[4].value);
        break;
      case TokenType.String: {
        const within = functions.at(-1);
        if (within === undefined ? subject === '@import' : TAKES_STRINGS.test(within)) {
          addUrl(token, token[4].value);
        }
        break;
      }
      case TokenType.Semicolon:
      case TokenType.OpenCurly:
      case TokenType.CloseCurly:
        if (token[0] === TokenType.OpenCurly) cuts.push(...pending);
        pending = [];
        subject = undefined;
        hasUrl = false;
        functions.length = 0;
    }
    previous = token[0];
  }
  return cuts.sort((a, b) => a.start - b.start);
}
