import type { Database } from '../../store/database';
import type { Capture } from '../../store/records';
import { captureText } from '../capture-text';
import type { OnProgress } from '../jobs';
import { readableUrl } from '../readable-url';
import { forgetIndexed } from './forget';
import { SEGMENT_CAPTURES, SegmentBuilder } from './segment';

/** A smaller segment is built again with the new captures, or a growing run would leave hundreds. */
const SMALL_SEGMENT = 100;
const READ_AT_ONCE = 16;

async function unindexedCaptures(db: Database, runId: string): Promise<number[]> {
  const segments = await db.searchSegments.where({ runId }).toArray();
  const indexed = new Set(segments.flatMap((segment) => [...segment.captureIds]));
  const all = await db.captures.where({ runId }).primaryKeys();
  if (all.every((id) => indexed.has(id))) return [];
  for (const { captureIds } of segments) {
    if (captureIds.length < SMALL_SEGMENT) for (const id of captureIds) indexed.delete(id);
  }
  return all.filter((id) => !indexed.has(id));
}

async function pageIdOf(db: Database, { id, runId, key, version }: Capture): Promise<number> {
  if (version === 1) return id;
  const [first] = await db.captures.where({ runId, key }).limit(1).primaryKeys();
  return first ?? id;
}

/** Captures that were deleted or redacted since they were read spoil the segment: it is not kept. */
async function saveSegment(
  db: Database,
  runId: string,
  captures: Capture[],
  builder: SegmentBuilder,
): Promise<boolean> {
  const captureIds = captures.map((capture) => capture.id);
  const pageIds = await Promise.all(captures.map((capture) => pageIdOf(db, capture)));
  const shards = builder.shards();
  return db.transaction('rw', db.captures, db.searchSegments, db.searchShards, async () => {
    const current = await db.captures.bulkGet(captureIds);
    const isCurrent = captures.every(({ body, title, url }, at) => {
      const now = current[at];
      return now?.body === body && now.title === title && now.url === url;
    });
    if (!isCurrent) return false;
    await forgetIndexed(db, runId, captureIds);
    const segmentId = await db.searchSegments.add({
      runId,
      captureIds: Uint32Array.from(captureIds),
      pageIds: Uint32Array.from(pageIds),
    });
    await db.searchShards.bulkAdd(shards.map((shard) => ({ ...shard, runId, segmentId })));
    return true;
  });
}

/** Indexes as many of `ids`, from the start, as one segment holds. Returns how many that was. */
async function indexSegment(db: Database, runId: string, ids: number[]): Promise<number> {
  const captures = await db.captures.bulkGet(ids);
  const builder = new SegmentBuilder();
  const added: Capture[] = [];
  let taken = 0;
  while (taken < ids.length && !builder.isFull) {
    const batch = captures.slice(taken, taken + READ_AT_ONCE).filter((capture) => !!capture);
    // An unreadable body must not keep the other pages out; it is still found by title and URL.
    const texts = await Promise.all(batch.map((one) => captureText(db, one).catch(() => '')));
    batch.forEach(({ title, url }, at) => {
      builder.add({ title, url: readableUrl(url), text: texts[at] ?? '' });
    });
    added.push(...batch);
    taken = Math.min(ids.length, taken + READ_AT_ONCE);
  }
  return !added.length || (await saveSegment(db, runId, added, builder)) ? taken : 0;
}

/** Adds what the index lacks, newest run first. Each segment is saved as it is finished. */
export async function updateIndex(db: Database, onProgress: OnProgress = () => {}): Promise<void> {
  const work = new Map<string, number[]>();
  let total = 0;
  for (const runId of (await db.runs.orderBy('createdAt').primaryKeys()).reverse()) {
    const ids = await unindexedCaptures(db, runId);
    work.set(runId, ids);
    total += ids.length;
  }
  let done = 0;
  for (const [runId, ids] of work) {
    while (ids.length) {
      onProgress({ done, total });
      const taken = await indexSegment(db, runId, ids.slice(0, SEGMENT_CAPTURES));
      done += ids.splice(0, taken).length;
    }
  }
}
