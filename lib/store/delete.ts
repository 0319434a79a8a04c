import { forgetIndexed } from '../library/search/forget';
import { bodiesOf, releaseBodies } from './body-claims';
import type { Database } from './database';
import { claimsOf, entriesOf, privateValuesOf, sitesOf } from './run-queries';

const BODIES_AT_ONCE = 2000;

/** Removes all that a run captured, but not its record. It can be cut short and called again. */
export async function deleteContents(db: Database, runId: string): Promise<void> {
  await db.transaction(
    'rw',
    [db.startLists, db.sites, db.entries, db.captures, db.responses, db.log, db.privateValues],
    () =>
      Promise.all([
        db.startLists.delete(runId),
        sitesOf(db, runId).delete(),
        entriesOf(db, runId).delete(),
        db.captures.where({ runId }).delete(),
        db.responses.where({ runId }).delete(),
        db.log.where({ runId }).delete(),
        privateValuesOf(db, runId).delete(),
      ]),
  );
  await forgetIndexed(db, runId);
  const hashes = await bodiesOf(db, runId);
  for (let start = 0; start < hashes.length; start += BODIES_AT_ONCE) {
    await releaseBodies(db, runId, hashes.slice(start, start + BODIES_AT_ONCE));
  }
  // Claims on bodies that had gone missing.
  await claimsOf(db, runId).delete();
}
