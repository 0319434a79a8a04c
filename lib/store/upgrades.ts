import type { Transaction } from 'dexie';
import type { Body, Hash } from './records';

/** Version 1 kept bodies and claims under their hashes. One at a time, as a body can be very large. */
export async function numberBodies(transaction: Transaction): Promise<void> {
  const bodies = transaction.table<Body, Hash>('bodies');
  const uses = transaction.table<{ runId: string; hash: Hash }>('bodyUses');
  for (const hash of await bodies.toCollection().primaryKeys()) {
    const bodyId = await transaction.table('storedBodies').add(await bodies.get(hash));
    const claims = await uses.where({ hash }).toArray();
    await transaction.table('bodyClaims').bulkAdd(claims.map((claim) => ({ ...claim, bodyId })));
  }
}
