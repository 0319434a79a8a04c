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

const sizeOf = (batch: WithBody[]): number => batch.reduce((sum, { size }) => sum + size, 0);

/**
 * Begins `work` on each item in order, and yields the outcomes in order. One item's failure is an
 * outcome, not the end. Bodies are read in batches, as a transaction for each would cost more than
 * the rest of its export. One batch is read ahead of what is yielded, and more up to `bytesAhead`.
 */
export async function* readAhead<Item extends WithBody, Result>(
  { db, signal }: Pick<ExportContext, 'db' | 'signal'>,
  items: Iterable<Item> | AsyncIterable<Item>,
  work: (item: Item, body: () => Promise<Body>) => Promise<Result>,
  bytesAhead = 0,
): AsyncGenerator<Settled<Item, Result>> {
  let reading: Promise<unknown> = Promise.resolve();

  async function settle(batch: Item[]): Promise<Settled<Item, Result>[]> {
    const readAll = () =>
      Promise.all(batch.map(({ body: hash = '' }) => db.storedBodies.get({ hash })));
    // One damaged row fails the whole read. Each is then read alone, to say which.
    const read = db.transaction('r', db.storedBodies, readAll).catch(() => []);
    // A light batch must not overtake a heavy one.
    const inOrder = reading.then(() => read);
    reading = inOrder.then(() => {});
    const bodies = await inOrder;
    return Promise.all(
      batch.map((item, index) =>
        work(item, async () => bodies[index] ?? storedBody(db, item.body ?? '')).then(
          (result) => ({ item, result }),
          (error: Error) => ({ item, error }),
        ),
      ),
    );
  }

  const begun: { size: number; outcomes: Promise<Settled<Item, Result>[]> }[] = [];
  for await (const batch of batchesOf(items)) {
    signal.throwIfAborted();
    // A batch of tiny items takes memory too.
    begun.push({ size: Math.max(sizeOf(batch), BYTES_IN_A_BATCH), outcomes: settle(batch) });
    while (begun.length > 1 && sizeOf(begun) > bytesAhead) {
      yield* (await begun.shift()?.outcomes) ?? [];
    }
  }
  for (const { outcomes } of begun) yield* await outcomes;
}
