import { forgetIndexed } from '../library/search/forget';
import type { Database } from './database';
import type { Hash } from './records';
import { bodiesOf, entriesOf, privateValuesOf, sitesOf } from './run-queries';

const BODIES_AT_ONCE = 2000;

/** Drops a run's claims on these bodies, and the bodies that no other run claims. */
export function releaseBodies(db: Database, runId: string, hashes: Hash[]): Promise<void> {
  return db.transaction('rw', db.bodyUses, db.bodies, async () => {
    await db.bodyUses.bulkDelete(hashes.map((hash) => [runId, hash]));
    const claims = await Promise.all(hashes.map((hash) => db.bodyUses.where({ hash }).count()));
    await db.bodies.bulkDelete(hashes.filter((_, index) => claims[index] === 0));
  });
}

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
}
