import { fold, isUnspaced, matchesAsPrefix, wordsOfQuery } from './terms';

export interface ExcerptPart {
  text: string;
  isMatch: boolean;
}

const BEFORE_MATCH = 40;
const LENGTH = 400;

function patternOf(query: string): RegExp | undefined {
  const words = wordsOfQuery(query).sort((a, b) => b.length - a.length);
  const letter = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]';
  const sources = words.map((word) => {
    if (isUnspaced(word)) return word;
    return `(?<!${letter})${word}${matchesAsPrefix(word) ? '' : `(?!${letter})`}`;
  });
  return words.length ? new RegExp(sources.join('|'), 'gu') : undefined;
}

/** Marks the query's words in a short text. */
export function highlight(text: string, query: string): ExcerptPart[] {
  // Folding changes lengths, so each folded position remembers where it came from.
  let folded = '';
  const origins: number[] = [];
  for (const { 0: letter, index } of text.matchAll(/\P{M}[\p{M}ﾞﾟ]*/gu)) {
    folded += fold(letter);
    while (origins.length < folded.length) origins.push(index);
  }
  const parts: ExcerptPart[] = [];
  let shown = 0;
  const pattern = patternOf(query);
  for (const match of pattern ? folded.matchAll(pattern) : []) {
    const from = origins[match.index] ?? text.length;
    const to = origins[match.index + match[0].length] ?? text.length;
    parts.push({ text: text.slice(shown, from), isMatch: false });
    parts.push({ text: text.slice(from, to), isMatch: true });
    shown = to;
  }
  parts.push({ text: text.slice(shown), isMatch: false });
  return parts.filter((part) => part.text);
}

/** A line or two of a page's text, from just before the first place where the query matches. */
export function excerptOf(pageText: string, query: string): string {
  const text = pageText.replace(/\s+/g, ' ').trim();
  const pattern = patternOf(query);
  let start = 0;
  for (let at = 0; pattern && at < text.length; at += LENGTH / 2) {
    const window = text.slice(at, at + LENGTH);
    const found = fold(window).search(pattern);
    // A match at the very edge may be the middle of a word; the window before has judged it.
    if (found < 0 || (found === 0 && at > 0)) continue;
    start = Math.max(0, at + found - BEFORE_MATCH);
    if (start) start += text.slice(start, at + found).indexOf(' ') + 1;
    break;
  }
  const end = start + LENGTH;
  return `${start ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}
