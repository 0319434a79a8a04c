import { storedBody } from '../store/bodies';
import type { Body, Hash } from '../store/records';
import type { ExportContext } from './format';

const ITEMS_IN_A_BATCH = 64;
const BYTES_IN_A_BATCH = 2 * 1024 * 1024;

interface WithBody {
  body?: Hash;
  size: number;
}

export type Settled<Item, Result> = { item: Item } & ({ result: Result } | { error: Error });

async function* batchesOf<Item extends WithBody>(items: Iterable<Item> | AsyncIterable<Item>) {
  let batch: Item[] = [];
  let bytes = 0;
  for await (const item of items) {
    batch.push(item);
    bytes += item.size;
    if (batch.length < ITEMS_IN_A_BATCH && bytes < BYTES_IN_A_BATCH) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  yield batch;
}

/**
 * Does `work` on each item, which can ask for the item's body, and yields the outcomes in order.
 * One item's failure is an outcome, not the end. Bodies are read in batches, as a transaction for
 * each would cost more than the rest of its export, and ahead of what is yielded.
 */
export async function* readAhead<Item extends WithBody, Result>(
  { db, signal }: Pick<ExportContext, 'db' | 'signal'>,
  items: Iterable<Item> | AsyncIterable<Item>,
  work: (item: Item, body: () => Promise<Body>) => Promise<Result>,
  batchesAhead = 1,
): AsyncGenerator<Settled<Item, Result>> {
  async function settle(batch: Item[]): Promise<Settled<Item, Result>[]> {
    // One damaged row fails the whole read. Each is then read alone, to say which.
    const bodies = await db
      .transaction('r', db.bodies, () =>
        Promise.all(batch.map(({ body: hash = '' }) => db.bodies.get({ hash }))),
      )
      .catch(() => []);
    return Promise.all(
      batch.map((item, index) =>
        work(item, async () => bodies[index] ?? storedBody(db, item.body ?? '')).then(
          (result) => ({ item, result }),
          (error: Error) => ({ item, error }),
        ),
      ),
    );
  }

  const begun: Promise<Settled<Item, Result>[]>[] = [];
  for await (const batch of batchesOf(items)) {
    signal.throwIfAborted();
    if (begun.push(settle(batch)) > batchesAhead) yield* (await begun.shift()) ?? [];
  }
  for (const outcomes of begun) yield* await outcomes;
}
