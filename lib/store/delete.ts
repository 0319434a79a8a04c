import { forgetIndexed } from '../library/search/forget';
import { bodiesOf, releaseBodies } from './body-claims';
import type { Database } from './database';
import { claimsOf, entriesOf, privateValuesOf, sitesOf } from './run-queries';

/** Every other write waits for a transaction, so each is kept short. */
const ROWS_AT_ONCE = 2000;

function* inBatches<Item>(items: Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += ROWS_AT_ONCE) yield items.slice(at, at + ROWS_AT_ONCE);
}

/** Removes all that a run captured, but not its record. It can be cut short and called again. */
export async function deleteContents(db: Database, runId: string): Promise<void> {
  await privateValuesOf(db, runId).delete();
  await db.startLists.delete(runId);
  await sitesOf(db, runId).delete();
  await entriesOf(db, runId).delete();
  for (const table of [db.captures, db.responses, db.log]) {
    const ids = await table.where({ runId }).primaryKeys();
    for (const batch of inBatches(ids)) await table.bulkDelete(batch);
  }
  await forgetIndexed(db, runId);
  for (const hashes of inBatches(await bodiesOf(db, runId))) await releaseBodies(db, runId, hashes);
  // Claims on bodies that had gone missing.
  await claimsOf(db, runId).delete();
}
