import { TokenType, tokenizer } from '@csstools/css-tokenizer';

const GROUPS = /^(media|supports|layer|container)$/i;

/** A stylesheet without the rules whose every selector needs a class that is not in use. */
export function withoutUnusedRules(css: string, isInUse: (className: string) => boolean): string {
  const tokens = tokenizer({ css });
  let kept = '';
  /** Where the current rule starts, and how deep inside it the reader is. */
  let [start, braces, brackets] = [0, 0, 0];
  let isGroup = false;
  let afterDot = false;
  /** Whether the current selector, and any earlier one of the rule, can match. */
  let [canMatch, anyMatches] = [true, false];

  const endRule = (end: number, keep: boolean): void => {
    if (keep) kept += css.slice(start, end);
    [start, isGroup, canMatch, anyMatches] = [end, false, true, false];
  };

  for (let token = tokens.nextToken(); token[0] !== TokenType.EOF; token = tokens.nextToken()) {
    const [type, text, , last] = token;
    if (type === TokenType.OpenCurly) {
      if (braces === 0 && isGroup) endRule(last + 1, true);
      else braces++;
    } else if (type === TokenType.CloseCurly) {
      braces = Math.max(braces - 1, 0);
      if (braces === 0) endRule(last + 1, canMatch || anyMatches);
    } else if (braces > 0) {
      continue;
    } else if (token[0] === TokenType.AtKeyword) {
      isGroup = GROUPS.test(token[4].value);
      anyMatches = true;
    } else if (type === TokenType.Semicolon) {
      endRule(last + 1, true);
    } else if (type === TokenType.Function || text === '(' || text === '[') {
      brackets++;
    } else if (text === ')' || text === ']') {
      brackets--;
    } else if (brackets === 0 && type === TokenType.Comma) {
      [canMatch, anyMatches] = [true, anyMatches || canMatch];
    } else if (brackets === 0 && afterDot && token[0] === TokenType.Ident) {
      canMatch &&= isInUse(token[4].value);
    }
    afterDot = text === '.';
  }
  return kept + css.slice(start);
}
