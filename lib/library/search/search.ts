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

function rank(segments: SearchSegment[], terms: TermMatches[]): number[] {
  const bestOfPage = new Map<number, { captureId: number; score: number }>();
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
      if (score >= (bestOfPage.get(pageId)?.score ?? 0)) {
        bestOfPage.set(pageId, { captureId, score });
      }
    });
  }
  return [...bestOfPage.values()]
    .sort((a, b) => b.score - a.score || b.captureId - a.captureId)
    .map((hit) => hit.captureId);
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
  const [segments, shards] = await db.transaction('r', db.searchSegments, db.searchShards, () =>
    Promise.all([
      (runId ? db.searchSegments.where({ runId }) : db.searchSegments).toArray(),
      Promise.all(terms.map(readShards)),
    ]),
  );
  const byId = new Map(segments.map((segment) => [segment.id, segment]));
  return rank(
    segments,
    terms.map((term, at) => matchTerm(term, shards[at] ?? [], byId)),
  );
}
