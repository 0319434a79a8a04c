import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../lib/fleet/order';
import { plural } from '../../lib/text/amounts';
import type { Bridge } from '../bridge';
import { Failure } from '../failure';
import type { Terminal } from '../terminal/terminal';
import type { Fleet } from './options';
import { OrderBook } from './order-book';
import { ignore } from './queues';
import { type Connection, connectRedis } from './redis';
import { Roster } from './roster';
import { checkWritable, giveId } from './store/open-store';
import { serveStore } from './store/serve-store';

const REVIEW_MS = 1000;

/** Carries a run's orders to the workers and their reports back, while `follow` goes on. */
export type Coordinate = <Result>(
  bridge: Bridge,
  runId: string,
  follow: () => Promise<Result>,
) => Promise<Result>;

/** Does `work` with Redis and the store at hand, or fails first if either is of no use. */
export async function asCoordinator<Result>(
  fleet: Fleet | undefined,
  terminal: Terminal,
  work: (coordinate: Coordinate) => Promise<Result>,
): Promise<Result> {
  if (!fleet) return work((_bridge, _runId, follow) => follow());
  const name = randomUUID();
  const connection = await connectRedis(fleet.redis, { role: 'coordinator', name }, terminal);
  try {
    if ((await connection.members('coordinator')).some((other) => other !== name)) {
      throw new Failure(
        `Another run is using ${fleet.redis.shown}. Let it end, or give this one and its workers another database, as in redis://HOST/1.`,
      );
    }
    await checkWritable(fleet.store);
    const storeId = await giveId(fleet.store);
    return await work(coordinating({ fleet, connection, terminal, storeId, name }));
  } finally {
    await connection.close();
  }
}

interface Parts {
  fleet: Fleet;
  connection: Connection;
  terminal: Terminal;
  storeId: string;
  name: string;
}

function coordinating({
  fleet: { store },
  connection,
  terminal,
  storeId,
  name,
}: Parts): Coordinate {
  return async (bridge, runId, follow) => {
    const roster = new Roster();
    const book = new OrderBook({
      bullmq: await import('bullmq'),
      connection,
      roster,
      setup: { coordinator: name, storeId, build: (await bridge.send('app.build')).stamp },
      onReport: (report: Report) =>
        void bridge.send('crew.report', { runId, ...report }).catch(ignore),
    });
    const served = await serveStore(store);
    const ending = new AbortController();
    let told: number | undefined;
    let trouble: string | undefined;
    const tell = ({ message }: Error): void => {
      if (message !== trouble && !ending.signal.aborted) terminal.alert(`Redis: ${message}`);
      trouble = message;
    };

    async function callRoll(): Promise<string[]> {
      const workers = await connection.members('worker');
      roster.note(workers);
      if (workers.length === 0 && told !== 0)
        terminal.alert('Waiting for a worker. Start "dragline worker" with the same two flags.');
      else if (workers.length !== told) terminal.note(`${plural(workers.length, 'worker')}.`);
      told = workers.length;
      return workers;
    }

    async function review(): Promise<void> {
      while (await sleep(REVIEW_MS, true, ending).catch(() => false)) {
        await callRoll()
          .then(() => book.review())
          .catch(tell);
      }
    }

    async function relay(): Promise<void> {
      // What a coordinator that was killed left behind is asked for again.
      await book.clear(await callRoll());
      void review();
      while (!ending.signal.aborted) {
        const link = { runId, storeUrl: served.url, workers: roster.present };
        // `follow` reports a browser that has gone.
        const orders = await bridge.send('crew.take', link).catch(() => sleep(REVIEW_MS, []));
        if (!ending.signal.aborted) for (const order of orders) book.place(order).catch(tell);
      }
    }

    try {
      const followed = follow();
      return await Promise.race([followed, relay().then(() => followed)]);
    } finally {
      ending.abort();
      served.close();
      await connection.close(() => Promise.all([book.close(), book.clear()]));
      await store.deleteFolder(runId).catch((error: Error) => terminal.alert(error.message));
    }
  };
}
