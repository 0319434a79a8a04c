import type { Database } from './database';
import type { Body, Hash } from './records';
import { claimsOf } from './run-queries';

async function idOf(db: Database, hash: Hash): Promise<number | undefined> {
  return (await db.storedBodies.where({ hash }).primaryKeys())[0];
}

/** Stores bodies with different hashes, each in the place of its equal, and claims them for a run. */
export function claimBodies(db: Database, runId: string, bodies: Body[]): Promise<void> {
  return db.transaction('rw', db.bodyClaims, db.storedBodies, async () => {
    const known = await Promise.all(bodies.map(({ hash }) => idOf(db, hash)));
    const rows = bodies.map((body, index) => ({ ...body, id: known[index] }));
    const ids = await db.storedBodies.bulkPut(rows, { allKeys: true });
    await db.bodyClaims.bulkPut(
      bodies.map(({ hash }, index) => ({ runId, bodyId: ids[index] as number, hash })),
    );
  });
}

/** The bodies that a run has a claim on. */
export async function bodiesOf(db: Database, runId: string): Promise<Hash[]> {
  return (await claimsOf(db, runId).toArray()).map(({ hash }) => hash);
}

/** Drops a run's claims on these bodies, and the bodies that no other run claims. */
export function releaseBodies(db: Database, runId: string, hashes: Hash[]): Promise<void> {
  return db.transaction('rw', db.bodyClaims, db.storedBodies, async () => {
    const found = await Promise.all(hashes.map((hash) => idOf(db, hash)));
    const ids = found.filter((id) => id !== undefined);
    await db.bodyClaims.bulkDelete(ids.map((id) => [runId, id]));
    const claims = await Promise.all(ids.map((bodyId) => db.bodyClaims.where({ bodyId }).count()));
    await db.storedBodies.bulkDelete(ids.filter((_, index) => claims[index] === 0));
  });
}
