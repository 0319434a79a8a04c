import { fold, isUnspaced, matchesAsPrefix, wordsOfQuery } from './terms';

export interface ExcerptPart {
  text: string;
  isMatch: boolean;
}

const BEFORE_MATCH = 40;
const LENGTH = 400;

/** Longest first: such a word tells most, and a shorter one must not match in its place. */
function wordPatterns(query: string): string[] {
  const letter = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]';
  return wordsOfQuery(query)
    .sort((a, b) => b.length - a.length)
    .map((word) => {
      if (isUnspaced(word)) return word;
      return `(?<!${letter})${word}${matchesAsPrefix(word) ? '' : `(?!${letter})`}`;
    });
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
  const pattern = wordPatterns(query).join('|');
  for (const match of pattern ? folded.matchAll(new RegExp(pattern, 'gu')) : []) {
    const from = origins[match.index] ?? text.length;
    const to = origins[match.index + match[0].length] ?? text.length;
    parts.push({ text: text.slice(shown, from), isMatch: false });
    parts.push({ text: text.slice(from, to), isMatch: true });
    shown = to;
  }
  parts.push({ text: text.slice(shown), isMatch: false });
  return parts.filter((part) => part.text);
}

/** Where the pattern first matches, near enough: folding may shift it by a few letters. */
function positionOf(pattern: RegExp, text: string): number | undefined {
  for (let at = 0; at < text.length; at += LENGTH / 2) {
    const found = fold(text.slice(at, at + LENGTH)).search(pattern);
    // A match at the very edge may be the middle of a word; the window before has judged it.
    if (found > 0 || (found === 0 && at === 0)) return at + found;
  }
  return undefined;
}

/** A line or two of a page's text, from just before the longest of the query's words that it has. */
export function excerptOf(pageText: string, query: string): string {
  const text = pageText.replace(/\s+/g, ' ').trim();
  let position: number | undefined;
  for (const word of wordPatterns(query)) position ??= positionOf(new RegExp(word, 'u'), text);
  let start = Math.max(0, (position ?? 0) - BEFORE_MATCH);
  if (start) start += text.slice(start, position).indexOf(' ') + 1;
  const end = start + LENGTH;
  return `${start ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}
