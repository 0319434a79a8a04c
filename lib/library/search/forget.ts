import type { Database } from '../../store/database';

/**
 * Takes captures out of the search index: all of the run's, unless some are named. Whatever deletes
 * a capture or changes its text calls this in the same transaction. The library indexes the rest of
 * each dropped segment again.
 */
export async function forgetIndexed(
  db: Database,
  runId: string,
  captureIds?: number[],
): Promise<void> {
  const named = captureIds && new Set(captureIds);
  await db.transaction('rw', db.searchSegments, db.searchShards, async () => {
    for (const segment of await db.searchSegments.where({ runId }).toArray()) {
      if (named && !segment.captureIds.some((id) => named.has(id))) continue;
      await db.searchShards.where({ segmentId: segment.id }).delete();
      await db.searchSegments.delete(segment.id);
    }
  });
}
