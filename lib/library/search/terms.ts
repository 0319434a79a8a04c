/** Scripts that put no space between words, or that join endings to them as Korean does. */
const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD = new RegExp(`([${UNSPACED}]+)|[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]+`, 'gv');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v');

/** Accents, Hebrew and Arabic vowel points, and soft hyphens: people leave them out when they type. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u0640|\u00ad/g;

const GRAM_LENGTH = 3;
const LONGEST_TERM = 40;
const SHORTEST_PREFIX = 3;
const SHARDS = 256;

/** One spelling for what a reader takes as the same: case, accents, width and ligatures aside. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(OPTIONAL_MARKS, '')
    .replace(/[ςßı]/g, (letter) => ({ ς: 'σ', ß: 'ss', ı: 'i' })[letter] ?? letter)
    .normalize('NFC');
}

function split(text: string, withTails: boolean): string[] {
  const terms: string[] = [];
  for (const [word, unspaced] of fold(text).matchAll(WORD)) {
    if (!unspaced) {
      terms.push(word.slice(0, LONGEST_TERM));
      continue;
    }
    const letters = [...word];
    const starts = withTails ? letters.length : Math.max(1, letters.length - GRAM_LENGTH + 1);
    for (let at = 0; at < starts; at++) terms.push(letters.slice(at, at + GRAM_LENGTH).join(''));
  }
  return terms;
}

/** Words, and in unspaced scripts the three letters from each position, so any part can be found. */
export function termsOfText(text: string): string[] {
  return split(text, true);
}

/** A page matches when each of these starts one of its terms. */
export function termsOfQuery(query: string): string[] {
  return [...new Set(split(query, false))];
}

/** The query's words as typed, for highlighting. */
export function wordsOfQuery(query: string): string[] {
  return fold(query).match(WORD) ?? [];
}

export function isUnspaced(term: string): boolean {
  return STARTS_UNSPACED.test(term);
}

/** One or two letters of an alphabet start too many words to mean them all. */
export function matchesAsPrefix(term: string): boolean {
  return term.length >= SHORTEST_PREFIX || isUnspaced(term);
}

/** A term lies in the same shard as every prefix that may find it. */
export function shardOf(term: string): number {
  if (isUnspaced(term)) return (term.codePointAt(0) ?? 0) % SHARDS;
  let hash = 0;
  for (let at = 0; at < SHORTEST_PREFIX; at++) hash = hash * 37 + (term.charCodeAt(at) || 0);
  return hash % SHARDS;
}
