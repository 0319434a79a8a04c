/** Lower-case words without accents, split at punctuation, at digits and at camelCase humps. */
export function wordsOf(text: string): string[] {
  const plain = /^[ -~]*$/.test(text) ? text : text.normalize('NFKD').replace(/\p{M}/gu, '');
  return (
    plain
      .replace(/(\p{Ll})(?=\p{Lu})/gu, '$1 ')
      .toLowerCase()
      .match(/\p{L}+|\d+/gu) ?? []
  );
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const LONGEST_PHRASE = 4;
/** Of a button's text in a script without spaces, how many characters may be other than the verb. */
const UNSPACED_OBJECT = 7;

/** Where a phrase stands among words, and how many other words there are. */
export interface Match {
  at: number;
  others: string[];
}

/** Phrases that match however they are spaced: "log out" is also logOut, log_out and logout. */
export class Vocabulary {
  private readonly phrases: Set<string>;
  private readonly unspaced: string[];

  constructor(...lists: string[]) {
    const phrases = lists.flatMap((list) => list.split(',')).map((it) => wordsOf(it).join(''));
    this.phrases = new Set(phrases);
    this.unspaced = phrases.filter((phrase) => UNSPACED.test(phrase));
  }

  has(word: string): boolean {
    return this.phrases.has(word);
  }

  /** The first and longest phrase among the words. */
  find(words: string[]): Match | undefined {
    for (let at = 0; at < words.length; at++) {
      let [phrase, length] = ['', 0];
      for (let end = at; end < words.length && end < at + LONGEST_PHRASE; end++) {
        phrase += words[end];
        if (this.phrases.has(phrase)) length = end - at + 1;
      }
      if (length > 0) return { at, others: words.toSpliced(at, length) };
    }
    const text = words.join('');
    if (!UNSPACED.test(text)) return undefined;
    const phrase = this.unspaced.find((candidate) => text.includes(candidate));
    const object = text.replace(phrase ?? '', '').normalize();
    return phrase && object.length <= UNSPACED_OBJECT ? { at: 0, others: [object] } : undefined;
  }
}
