import 'fake-indexeddb/auto';
import { Dexie } from 'dexie';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readBody } from '../../lib/store/bodies';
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
    expect(await db.storedBodies.orderBy('hash').keys()).toEqual([...claimed].sort());
    await db.delete();
  });
  await fc.assert(holds, { seed: 8, numRuns: 40 });
});

it('keeps the bodies and claims of a store of version 1', async () => {
  const old = new Dexie(crypto.randomUUID());
  old.version(1).stores({ bodies: 'hash', bodyUses: '[runId+hash], hash' });
  const bodyOf = (hash) => ({ hash, size: 1, data: Uint8Array.of(+hash), compressed: false });
  await old.bodies.bulkAdd(['1', '2'].map(bodyOf));
  await old.bodyUses.bulkAdd(['a1', 'a2', 'b2'].map(([runId, hash]) => ({ runId, hash })));
  old.close();

  const db = new Database(old.name);
  expect([await bodiesOf(db, 'a'), await bodiesOf(db, 'b')]).toEqual([['1', '2'], ['2']]);
  await releaseBodies(db, 'a', ['1', '2']);
  expect([...(await readBody(db, '2'))]).toEqual([2]);
  await expect(readBody(db, '1')).rejects.toThrow('missing');
  expect([...db.backendDB().objectStoreNames]).not.toContain('bodies');
});
