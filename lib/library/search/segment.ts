import { matchesAsPrefix, shardOf, termsOfText } from './terms';

/** A batch of one run's captures, indexed together and only ever replaced whole. */
export interface SearchSegment {
  id: number;
  runId: string;
  captureIds: Uint32Array;
  /** For each capture, the ID of its URL's first version: results show a URL once. */
  pageIds: Uint32Array;
}

/** A segment's terms are spread over shards, so a search reads a small part of the index. */
export interface SearchShard {
  shard: number;
  segmentId: number;
  runId: string;
  /** A line for each term: the term, and where its postings start and end. */
  terms: string;
  /** A capture's place in the segment in the high bits, the term's weight there in the low. */
  postings: Uint16Array;
}

const WEIGHT_BITS = 4;
const MOST_WEIGHT = 2 ** WEIGHT_BITS - 1;
const MOST_BODY_WEIGHT = 7;

/** Deleting a page costs a rebuild of its segment, which keeps this well under the 4,096 that fit. */
export const SEGMENT_CAPTURES = 1000;
const SEGMENT_POSTINGS = 2_000_000;

export interface IndexedText {
  title: string;
  url: string;
  text: string;
}

function weighTerms({ title, url, text }: IndexedText): Map<string, number> {
  const weights = new Map<string, number>();
  for (const term of termsOfText(`${url} ${text}`)) weights.set(term, (weights.get(term) ?? 0) + 1);
  for (const [term, count] of weights) {
    weights.set(term, Math.min(MOST_BODY_WEIGHT, 1 + Math.floor(Math.log2(count))));
  }
  for (const term of new Set(termsOfText(title))) {
    weights.set(term, MOST_WEIGHT - MOST_BODY_WEIGHT + (weights.get(term) ?? 0));
  }
  return weights;
}

export class SegmentBuilder {
  private readonly postings = new Map<string, number[]>();
  private postingCount = 0;
  private captureCount = 0;

  get isFull(): boolean {
    return this.captureCount >= SEGMENT_CAPTURES || this.postingCount >= SEGMENT_POSTINGS;
  }

  add(page: IndexedText): void {
    const place = this.captureCount++ << WEIGHT_BITS;
    for (const [term, weight] of weighTerms(page)) {
      const list = this.postings.get(term);
      if (list) list.push(place | weight);
      else this.postings.set(term, [place | weight]);
      this.postingCount++;
    }
  }

  shards(): Omit<SearchShard, 'segmentId' | 'runId'>[] {
    const shards = new Map<number, { terms: string; postings: number[] }>();
    for (const [term, list] of this.postings) {
      const number = shardOf(term);
      const shard = shards.get(number) ?? { terms: '', postings: [] };
      shards.set(number, shard);
      shard.terms += `\n${term} ${shard.postings.length} ${shard.postings.push(...list)}`;
    }
    return Array.from(shards, ([shard, { terms, postings }]) => ({
      shard,
      terms,
      postings: Uint16Array.from(postings),
    }));
  }
}

const ZERO = '0'.charCodeAt(0);

/** Reads the digits at `start` in place: a common prefix has 100,000 lines, too many to cut up. */
function numberAt(text: string, start: number): number {
  let value = 0;
  for (let at = start; text.charCodeAt(at) >= ZERO; at++) {
    value = value * 10 + text.charCodeAt(at) - ZERO;
  }
  return value;
}

/** The weight of `term` in each capture of the segment. A word that it only starts counts half. */
export function weightsIn(shard: SearchShard, term: string, captureCount: number): Uint8Array {
  const { terms, postings } = shard;
  const weights = new Uint8Array(captureCount);
  const opening = matchesAsPrefix(term) ? `\n${term}` : `\n${term} `;
  for (let line = terms.indexOf(opening); line >= 0; line = terms.indexOf(opening, line + 1)) {
    const wordEnd = terms.indexOf(' ', line);
    const factor = wordEnd === line + 1 + term.length ? 2 : 1;
    const to = numberAt(terms, terms.indexOf(' ', wordEnd + 1) + 1);
    for (let at = numberAt(terms, wordEnd + 1); at < to; at++) {
      const posting = postings[at] ?? 0;
      const place = posting >> WEIGHT_BITS;
      weights[place] = Math.max(weights[place] ?? 0, (posting & MOST_WEIGHT) * factor);
    }
  }
  return weights;
}
