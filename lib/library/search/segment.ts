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

/** The weight of `term` in each capture of the segment. A word that it only starts counts half. */
export function weightsIn(shard: SearchShard, term: string, captureCount: number): Uint8Array {
  const weights = new Uint8Array(captureCount);
  // Terms hold only letters, digits and marks, so there is nothing to escape.
  const lines = new RegExp(`\n${term}(${matchesAsPrefix(term) ? '[^ ]*' : ''}) (\\d+) (\\d+)`, 'g');
  for (const [, ending, from, to] of shard.terms.matchAll(lines)) {
    for (const posting of shard.postings.subarray(Number(from), Number(to))) {
      const place = posting >> WEIGHT_BITS;
      const weight = (posting & MOST_WEIGHT) * (ending ? 1 : 2);
      weights[place] = Math.max(weights[place] ?? 0, weight);
    }
  }
  return weights;
}
