import { isSentOnce } from '../../crawl/retry';
import type { RunContext } from '../../run/activity';
import type { Entry } from '../../store/records';
import { readPrivate } from '../../store/run-queries';
import { storedAs } from '../order';
import type { SharedStore } from '../shared-store';

/** The permission, in the store, to send what must be sent only once. */
interface Ticket {
  /** The order's. */
  id: string;
  /** The entry's. */
  key: string;
}

const nameOfOrder = (key: string): string => `order:${key}`;

/** The entries that are marked as tried, and may or may not have been sent. */
export function entriesInDoubt({ keeper }: RunContext): Entry[] {
  return keeper.ledger
    .all()
    .filter((entry) => entry.outcome === 'queued' && isSentOnce(entry) && entry.tries > 0);
}

export async function issueTicket(
  { run, keeper: { ledger } }: RunContext,
  store: SharedStore,
  { id, key }: Ticket,
): Promise<void> {
  ledger.putPrivate(nameOfOrder(key), id);
  await ledger.commit();
  await store.put(storedAs.ticket({ runId: run.id, id }), id);
}

/**
 * Whether it was in time, and the entry is untried again. A worker claims a ticket before it looks
 * for it, so with no claim now, none will find it. With no store yet, none was issued.
 */
export async function revokeTicket(
  { run, keeper: { ledger } }: RunContext,
  store: SharedStore | undefined,
  { id, key }: Ticket,
): Promise<boolean> {
  const order = { runId: run.id, id };
  await store?.delete(storedAs.ticket(order));
  if (await store?.get(storedAs.claim(order))) return false;
  ledger.put({ ...(ledger.get(key) as Entry), tries: 0 });
  await ledger.commit();
  return true;
}

/** After a kill. The store may have been emptied since, so only a ticket that is there counts. */
export async function revokeLeftTickets(
  context: RunContext,
  store: SharedStore,
  entries: Entry[],
): Promise<void> {
  const { db, run } = context;
  for (const { key } of entries) {
    const id = await readPrivate<string>(db, run.id, nameOfOrder(key));
    if (id && (await store.get(storedAs.ticket({ runId: run.id, id }))))
      await revokeTicket(context, store, { id, key });
  }
}
