import { expect, it } from 'vitest';
import { readAhead } from '../../../lib/export/read-ahead';

const MB = 2 ** 20;

/** Each read takes fewer turns than the one before it. */
function reversingStore(turns = 20) {
  const turn = () => new Promise((resolve) => setImmediate(resolve));
  async function transaction() {
    for (let left = turns--; left > 0; left--) await turn();
    return [];
  }
  return { db: { transaction }, signal: new AbortController().signal };
}

async function readAll(sizes: number[]) {
  const items = sizes.map((size, index) => ({ size, index }));
  const begun = [];
  let most = 0;
  let yielded = 0;
  const work = async ({ index }) => {
    most = Math.max(most, begun.push(index) - yielded);
  };
  for await (const _ of readAhead(reversingStore(), items, work, 16 * MB)) yielded++;
  return { begun, most, yielded };
}

it('begins its work in order, though later reads end first', async () => {
  const { begun, yielded } = await readAll(Array(6).fill(2 * MB));
  expect([begun, yielded]).toEqual([[0, 1, 2, 3, 4, 5], 6]);
});

it('holds no more than two large bodies', async () => {
  expect((await readAll(Array(6).fill(200 * MB))).most).toBeLessThanOrEqual(2);
});
