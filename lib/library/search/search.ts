import { Dexie } from 'dexie';
import type { Database } from '../../store/database';
import { type SearchSegment, type SearchShard, weightsIn } from './segment';
import { shardOf, termsOfQuery } from './terms';

/** Each term costs a read, and a pasted paragraph is pinned down long before its end. */
const MOST_TERMS = 32;

/** For one term: its weight in each capture, by segment, and how much its rarity makes it count. */
interface TermMatches {
  weights: Map<number, Uint8Array>;
  rarity: number;
}

function matchTerm(
  term: string,
  shards: SearchShard[],
  segments: Map<number, SearchSegment>,
): TermMatches {
  const weights = new Map<number, Uint8Array>();
  let matching = 0;
  for (const shard of shards) {
    const segment = segments.get(shard.segmentId);
    if (!segment) continue;
    const found = weightsIn(shard, term, segment.captureIds.length);
    weights.set(segment.id, found);
    for (const weight of found) if (weight) matching++;
  }
  return { weights, rarity: 1 / Math.log(2 + matching) };
}

/** A hit is one number, its score above its capture's ID, as numbers sort far faster than objects. */
const ID_RANGE = 2 ** 32;
const SCORE_STEPS = 2048;

function rank(segments: SearchSegment[], terms: TermMatches[]): number[] {
  const bestOfPage = new Map<number, number>();
  for (const { id, captureIds, pageIds } of segments) {
    const columns = terms.map(({ weights, rarity }) => ({ weights: weights.get(id), rarity }));
    captureIds.forEach((captureId, place) => {
      let score = 0;
      for (const { weights, rarity } of columns) {
        const weight = weights?.[place];
        if (!weight) return;
        score += weight * rarity;
      }
      const pageId = pageIds[place] ?? captureId;
      const hit = Math.round(score * SCORE_STEPS) * ID_RANGE + captureId;
      if (hit > (bestOfPage.get(pageId) ?? 0)) bestOfPage.set(pageId, hit);
    });
  }
  const hits = Float64Array.from(bestOfPage.values()).sort().reverse();
  return Array.from(hits, (hit) => hit % ID_RANGE);
}

/** The captures that hold every word of the query, best first, one for each URL of a run. */
export async function search(db: Database, query: string, runId?: string): Promise<number[]> {
  const terms = termsOfQuery(query).slice(0, MOST_TERMS);
  if (!terms.length) return [];
  const readShards = (term: string): Promise<SearchShard[]> => {
    const start = runId ? [shardOf(term), runId] : [shardOf(term)];
    return db.searchShards
      .where('[shard+runId+segmentId]')
      .between(start, [...start, Dexie.maxKey])
      .toArray();
  };
  return db.transaction('r', db.searchSegments, db.searchShards, async () => {
    const segments = await (runId
      ? db.searchSegments.where({ runId })
      : db.searchSegments
    ).toArray();
    const byId = new Map(segments.map((segment) => [segment.id, segment]));
    // Each term is matched while the next one's shards are being read.
    const matches = terms.map(async (term) => matchTerm(term, await readShards(term), byId));
    return rank(segments, await Promise.all(matches));
  });
}
