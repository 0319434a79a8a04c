import { detached } from '../../text/detached';
import type { Series } from './kinds';

const LOCALES = 'en de fr es pt it nl sv pl cs tr ru uk ar ja zh ko'.split(' ');
const MOST_WORDS = 50_000;
/** Days, hours, minutes and years, and the ordinals of days. */
const PART_OF_A_DATE = /^(?:[0-5]?\d|(?:1[89]|2\d)\d\d)$/;
/** A nonce or a request's ID is new on every page and says nothing. */
const GENERATED = /\b(?:[\da-f]{8}-[\da-f-]{27}|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{10,}|\d{10,})\b/g;

let dateWords: Set<string> | undefined;

function wordsIn(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(GENERATED, ' ')
      .match(/\p{L}+|\d+/gu) ?? []
  );
}

function namesOfMonthsAndDays(): Set<string> {
  const dates = Array.from({ length: 12 }, (_, month) => new Date(2001, month, month + 1));
  const styles: Intl.DateTimeFormatOptions[] = [
    { dateStyle: 'full' },
    { month: 'long' },
    { month: 'short', weekday: 'short' },
  ];
  const formats = LOCALES.flatMap((it) =>
    styles.map((style) => new Intl.DateTimeFormat(it, style)),
  );
  return new Set(wordsIn(formats.flatMap(({ format }) => dates.map(format)).join(' ')));
}

function isDateWord(word: string): boolean {
  dateWords ??= namesOfMonthsAndDays();
  return PART_OF_A_DATE.test(word) || dateWords.has(word);
}

/** What the pages of one series have shown so far. */
export class Novelty {
  /** The latest pages in a row that showed nothing new. */
  barren = 0;
  private readonly seen = new Set<string>();

  constructor(private readonly kind: Series['kind']) {}

  /** `urls` are the page's pictures and its links out of the series. */
  add(text: string, urls: string[]): void {
    if (this.seen.size > MOST_WORDS) this.seen.clear();
    const before = this.seen.size;
    for (const word of wordsIn(text)) {
      if (this.seen.has(word) || (this.kind === 'dates' && isDateWord(word))) continue;
      this.seen.add(detached(word));
    }
    for (const url of urls) this.seen.add(url);
    this.barren = this.seen.size > before ? 0 : this.barren + 1;
  }
}
