import type { Snapshot } from '../../page/snapshot/format';
import { isConcealed, NEVER_SHOWN, rawMarkup } from './page-text';
import { VOID } from './scan-tags';

/** A page as a series of hashes: its words, form values, elements and telling attributes. */
export interface Tokens {
  values: Int32Array;
  /** For each token, a hash of where in the tree its text or attribute stands. */
  places: Int32Array;
  /** The places that hold a clock, or one of the texts that were named as restless. */
  restless: Set<number>;
}

/** Attributes that change what is shown. */
const TELLING = new Set(
  `class style src srcset open value checked selected disabled alt placeholder d points transform
  aria-expanded aria-selected aria-checked aria-pressed aria-hidden data-state`.split(/\s+/),
);
const CLOCK = /\d:\d\d:\d\d/;
const LONGEST_CLOCK = 80;

const [SPACE, QUOTE, SLASH, COLON, EQUALS, CLOSE] = [32, 34, 47, 58, 61, 62];
const SEED = 0x811c9dc5 | 0;
const mix = (hash: number, value: number) => Math.imul(hash ^ value, 16777619);
const scatter = (hash: number, value: number) => mix(hash ^ (hash >>> 15), value);

interface Name {
  text: string;
  isVoid: boolean;
  isRawText: boolean;
  isTelling: boolean;
}

/**
 * Reads markup as the snapshot writes it: every element closed, every value in double quotes.
 * A general parser takes five times as long, and this runs at each change of a recorded page.
 */
class Tokenizer {
  private values = new Int32Array(1024);
  private places = new Int32Array(1024);
  private count = 0;
  private readonly restless = new Set<number>();
  private readonly names = new Map<number, Name>();
  private html = '';
  private at = 0;
  private nameHash = 0;
  /** The place of the next child, for the open element and then for those around it. */
  private place = 0;
  private outerPlaces: number[] = [];
  private concealedDepth = 0;

  constructor(private readonly restlessTexts: Set<string>) {}

  read(html: string, index: number): void {
    Object.assign(this, { html, at: 0, place: index, outerPlaces: [], concealedDepth: 0 });
    while (this.at < html.length) {
      const tag = html.indexOf('<', this.at);
      const end = tag < 0 ? html.length : tag;
      if (end > this.at && this.concealedDepth === 0) {
        this.words(this.at, end, scatter(this.place, 1), SEED);
      }
      this.at = end + 1;
      const first = html.charCodeAt(this.at);
      if (first === SLASH) this.endTag();
      else if (first > 64) this.startTag();
      else this.skipPast(html.startsWith('!--', this.at) ? '-->' : '>');
    }
  }

  result(): Tokens {
    const { values, places, count, restless } = this;
    return { values: values.slice(0, count), places: places.slice(0, count), restless };
  }

  private push(value: number, place: number): void {
    if (this.count === this.values.length) {
      const size = Math.max(this.count * 2, this.html.length >> 2);
      const [values, places] = [new Int32Array(size), new Int32Array(size)];
      values.set(this.values);
      places.set(this.places);
      [this.values, this.places] = [values, places];
    }
    this.values[this.count] = value;
    this.places[this.count++] = place;
  }

  private words(start: number, end: number, place: number, seed: number): void {
    const { html } = this;
    let hash = seed;
    // A time of day has a place of its own, so that the words beside it still count.
    const clockPlace = end - start < LONGEST_CLOCK ? scatter(place, 3) : place;
    let colons = 0;
    let mayBeClock = false;
    for (let at = start; at <= end; at++) {
      const code = at < end ? html.charCodeAt(at) : SPACE;
      if (code > SPACE) hash = mix(hash, code);
      if (code === COLON) colons++;
      // Chinese and Japanese have no spaces, so each character counts as a word.
      else if ((code <= SPACE || (code >= 0x3000 && code < 0xa000)) && hash !== seed) {
        this.push(hash, colons > 1 ? clockPlace : place);
        mayBeClock ||= colons > 1 && clockPlace !== place;
        hash = seed;
        colons = 0;
      }
    }
    if (!mayBeClock && this.restlessTexts.size === 0) return;
    const text = html.slice(start, end);
    if (this.restlessTexts.has(text)) this.restless.add(place).add(clockPlace);
    else if (mayBeClock && CLOCK.test(text)) this.restless.add(clockPlace);
  }

  private skipPast(text: string): void {
    const found = this.html.indexOf(text, this.at);
    this.at = found < 0 ? this.html.length : found + text.length;
  }

  private name(): Name {
    const { html, at: start } = this;
    let hash = SEED;
    let at = start;
    for (; at < html.length; at++) {
      const code = html.charCodeAt(at);
      if (code <= SPACE || code === CLOSE || code === EQUALS) break;
      hash = mix(hash, code);
    }
    this.at = at;
    // Small integers are the keys that a map finds fastest.
    this.nameHash = hash >> 2;
    let name = this.names.get(this.nameHash);
    if (!name) {
      const text = html.slice(start, at).toLowerCase();
      const [isVoid, isRawText, isTelling] = [
        VOID.has(text),
        NEVER_SHOWN.has(text),
        TELLING.has(text),
      ];
      name = { text, isVoid, isRawText, isTelling };
      this.names.set(this.nameHash, name);
    }
    return name;
  }

  private endTag(): void {
    this.skipPast('>');
    this.place = this.outerPlaces.pop() ?? this.place;
    if (this.concealedDepth > 0) this.concealedDepth--;
  }

  private startTag(): void {
    const { html, count } = this;
    const element = this.name();
    const place = scatter(this.place, this.nameHash);
    this.push(this.nameHash, place);
    const attributes = this.attributes(place);
    const isSelfClosed = html.charCodeAt(this.at - 1) === SLASH;
    this.at++;

    const isShown = this.concealedDepth === 0 && !isConcealed(element.text, attributes);
    const isMetadata = element.text === 'meta' || element.text === 'link';
    if (!isShown || isMetadata) this.count = count;
    else this.place = scatter(this.place, 2);
    if (element.isRawText) this.skipPast(`</${element.text}>`);
    if (element.isVoid || element.isRawText || isSelfClosed) return;
    this.outerPlaces.push(this.place);
    this.place = place;
    if (!isShown) this.concealedDepth++;
  }

  /** Adds the telling attributes, and returns those that can conceal an element. */
  private attributes(place: number): Record<string, string | undefined> {
    const { html } = this;
    const none = undefined;
    const found: Record<string, string | undefined> = {
      hidden: none,
      open: none,
      shadowrootmode: none,
      style: none,
      type: none,
    };
    while (this.at < html.length && html.charCodeAt(this.at) !== CLOSE) {
      this.at++;
      const { text, isTelling } = this.name();
      const isQuoted =
        html.charCodeAt(this.at) === EQUALS && html.charCodeAt(this.at + 1) === QUOTE;
      const start = isQuoted ? this.at + 2 : this.at;
      if (isQuoted) {
        this.at = start;
        this.skipPast('"');
      }
      const end = isQuoted ? this.at - 1 : start;
      if (isConcealing(text)) found[text] = html.slice(start, end);
      if (!isTelling) continue;
      const attributePlace = scatter(place, this.nameHash);
      if (start === end && text !== 'class' && text !== 'style' && text !== 'value') {
        this.push(this.nameHash, attributePlace);
      } else this.words(start, end, attributePlace, this.nameHash);
    }
    return found;
  }
}

function isConcealing(name: string): boolean {
  return (
    name === 'style' ||
    name === 'type' ||
    name === 'hidden' ||
    name === 'open' ||
    name === 'shadowrootmode'
  );
}

/** `restless` names texts and attribute values, as markup writes them, that change by themselves. */
export function tokensOf(snapshot: Snapshot, restless: string[] = []): Tokens {
  const tokenizer = new Tokenizer(new Set(restless));
  snapshot.documents.forEach((document, index) => {
    tokenizer.read(rawMarkup(document), index);
  });
  return tokenizer.result();
}

/** The tokens that stand anywhere but in `places`. */
export function valuesOutside({ values, places: all }: Tokens, places: Set<number>): Int32Array {
  if (places.size === 0) return values;
  const kept = new Int32Array(values.length);
  let count = 0;
  let isKept = true;
  for (let at = 0; at < values.length; at++) {
    if (at === 0 || all[at] !== all[at - 1]) isKept = !places.has(all[at] as number);
    if (isKept) kept[count++] = values[at] as number;
  }
  return kept.subarray(0, count);
}
