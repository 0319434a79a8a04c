import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bodiesOf, claimBodies, releaseBodies } from '../../lib/store/body-claims';
import { Database } from '../../lib/store/database';

const RUNS = ['a', 'b', 'c'];
const step = fc.record({
  isClaim: fc.boolean(),
  runId: fc.constantFrom(...RUNS),
  hashes: fc.subarray(['1', '2', '3', '4', '5']),
});

it('holds each claimed body once and no other, also when claims overlap in time', async () => {
  const holds = fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
    const db = new Database(crypto.randomUUID());
    await db.open();
    const claims = new Map(RUNS.map((runId) => [runId, new Set()]));
    await Promise.all(
      steps.map(({ isClaim, runId, hashes }) => {
        for (const hash of hashes) claims.get(runId)[isClaim ? 'add' : 'delete'](hash);
        const bodies = hashes.map((hash) => ({ hash }));
        return isClaim ? claimBodies(db, runId, bodies) : releaseBodies(db, runId, hashes);
      }),
    );
    for (const [runId, hashes] of claims) {
      expect((await bodiesOf(db, runId)).sort()).toEqual([...hashes].sort());
    }
    const claimed = new Set([...claims.values()].flatMap((hashes) => [...hashes]));
    expect(await db.bodies.orderBy('hash').keys()).toEqual([...claimed].sort());
    await db.delete();
  });
  await fc.assert(holds, { seed: 8, numRuns: 40 });
});
