import { forgetIndexed } from '../library/search/forget';
import { bodiesOf, releaseBodies } from './body-claims';
import type { Database } from './database';
import { inBatches } from './in-batches';
import { claimsOf, entriesOf, privateValuesOf, sitesOf } from './run-queries';

/** Every other write waits for a transaction, so each is kept short. */
const ROWS_AT_ONCE = 2000;

/** Removes all that a run captured, but not its record. It can be cut short and called again. */
export async function deleteContents(db: Database, runId: string): Promise<void> {
  await privateValuesOf(db, runId).delete();
  await db.startLists.delete(runId);
  await sitesOf(db, runId).delete();
  await entriesOf(db, runId).delete();
  for (const table of [db.captures, db.responses, db.log]) {
    const ids = await table.where({ runId }).primaryKeys();
    for (const batch of inBatches(ids, ROWS_AT_ONCE)) await table.bulkDelete(batch);
  }
  await forgetIndexed(db, runId);
  const hashes = await bodiesOf(db, runId);
  for (const batch of inBatches(hashes, ROWS_AT_ONCE)) await releaseBodies(db, runId, batch);
  // Claims on bodies that had gone missing.
  await claimsOf(db, runId).delete();
}
