const MOST_AT_ONCE = 32;
const MOST_BYTES_AT_ONCE = 8 * 1024 * 1024;

export type Settled<Item, Result> = { item: Item } & ({ result: Result } | { error: Error });

/**
 * Works on several items at once, so that the database, hashing and compression overlap, and
 * yields the outcomes in order. One item's failure is an outcome, not the end.
 */
export async function* readAhead<Item extends { size: number }, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
  signal: AbortSignal,
): AsyncGenerator<Settled<Item, Result>> {
  const pending: Promise<Settled<Item, Result>>[] = [];
  let bytes = 0;
  const takeOldest = async () => {
    const outcome = await (pending.shift() as Promise<Settled<Item, Result>>);
    signal.throwIfAborted();
    bytes -= outcome.item.size;
    return outcome;
  };

  for await (const item of items) {
    const isFull = () => pending.length >= MOST_AT_ONCE || bytes + item.size > MOST_BYTES_AT_ONCE;
    while (pending.length > 0 && isFull()) yield await takeOldest();
    bytes += item.size;
    pending.push(
      work(item).then(
        (result) => ({ item, result }),
        (error: Error) => ({ item, error }),
      ),
    );
  }
  while (pending.length > 0) yield await takeOldest();
}
