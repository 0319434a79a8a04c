import type { Job } from 'bullmq';
import type { OrderRequest } from '../../lib/fleet/worker/shifts';
import type { Bridge } from '../bridge';
import { BrowserClosed } from '../browser/browser-closed';
import { Failure } from '../failure';
import { type JobData, type JobResult, queueName, WORKER_OPTIONS } from './jobs';
import { ignore, Queues } from './queues';
import type { Connection } from './redis';
import { Slots } from './slots';
import { idOf, type OpenStore } from './store/open-store';
import { serveStore } from './store/serve-store';
import { awaitOtherWorker, takeTicket } from './ticket';

interface Parts extends Pick<OrderRequest, 'worker' | 'credentials' | 'accounts'> {
  bridge: Bridge;
  connection: Connection;
  store: OpenStore;
  /** Aborts when the worker is to finish its pages and leave. */
  leave: AbortSignal;
  /** Resolves when its browser has closed. */
  closed?: Promise<unknown>;
  onReady(): void;
  onPage(): void;
}

/** Takes jobs and has the extension carry them out, until told to leave or unable to go on. */
export async function work(parts: Parts): Promise<void> {
  const { bridge, connection, store, worker, credentials, accounts, leave } = parts;
  const bullmq = await import('bullmq');
  const { stamp } = await bridge.send('app.build');
  const queues = new Queues(bullmq, connection);
  const working = new Set<Promise<unknown>>();
  const failing = new AbortController();
  const ending = AbortSignal.any([leave, failing.signal]);
  const fail = (error: unknown): void => failing.abort(error);
  const served = await serveStore(store, fail);
  parts.closed?.then(() => fail(new BrowserClosed()));
  const slots = new Slots();
  let storeId = '';
  let stint = '';

  function setWidth(width: number): void {
    slots.width = width;
    for (const taker of takers) taker.concurrency = width;
  }

  async function mismatchWith({ build, storeId: expected }: JobData): Promise<string | undefined> {
    if (build !== stamp)
      return 'The coordinator has another build of Dragline. Install the same one here.';
    if (storeId !== expected) storeId = await idOf(store);
    if (storeId === expected) return undefined;
    return `The store ${store.address} is not the one that the coordinator uses.`;
  }

  async function isCoordinated({ coordinator }: JobData): Promise<boolean> {
    return (await connection.members('coordinator')).includes(coordinator);
  }

  async function carryOut(job: Job<JobData>, token?: string): Promise<JobResult> {
    const { order } = job.data;
    const mismatch = await mismatchWith(job.data);
    // What a killed coordinator left in the queue must not send the workers away. And a POST must
    // wait for the next one, since nobody would collect its answer.
    if ((mismatch || order.isSentOnce) && !(await isCoordinated(job.data))) return {};
    if (mismatch) throw new Failure(mismatch);
    if (order.isSentOnce && !(await takeTicket(store, job, token)))
      return awaitOtherWorker(store, order);
    const request = { order, worker, credentials, accounts, storeUrl: served.url };
    const fulfilling = bridge.send('shift.fulfil', request);
    if (order.settings.delay > 0 || order.settings.honorRobots) {
      bridge
        .send('shift.sent', { id: order.id })
        .then((isSent) => (isSent ? job.updateProgress(1) : undefined))
        .catch(ignore);
    }
    const receipt = await fulfilling;
    if (!receipt) return {};
    setWidth(receipt.width);
    if (receipt.pauseMs) await queues.holdBack(receipt.pauseMs);
    if (order.kind === 'page') parts.onPage();
    return receipt;
  }

  function take(job: Job<JobData>, token?: string): Promise<JobResult> {
    if (job.data.order.stint !== stint) setWidth(1);
    stint = job.data.order.stint;
    const inSlot = slots.use(async (hasWaited) => {
      if (hasWaited) await queues.outwaitPause(ending);
      return carryOut(job, token);
    });
    const result = inSlot.catch((error) => {
      if (error instanceof Failure) fail(error);
      if (!ending.aborted) throw error;
      // This worker is leaving, so the job goes back with all its tries.
      void job.moveToWait(token).catch(ignore);
      throw new bullmq.WaitingError();
    });
    const settled = result.catch(ignore).finally(() => working.delete(settled));
    working.add(settled);
    return result;
  }

  const takers = [undefined, worker].map((owner) => {
    queues.of(owner);
    const options = { ...WORKER_OPTIONS, connection: connection.client };
    return new bullmq.Worker<JobData, JobResult>(queueName(owner), take, options).on(
      'error',
      ignore,
    );
  });
  parts.onReady();
  if (!ending.aborted) await new Promise((resolve) => ending.addEventListener('abort', resolve));
  const hasFailed = failing.signal.aborted;

  const closing = Promise.all(takers.map((taker) => taker.close())).catch(ignore);
  await Promise.all(working);
  await connection.close(() => closing.then(() => queues.of(worker).obliterate({ force: true })));
  served.close();
  if (hasFailed) throw failing.signal.reason;
  await bridge.send('shift.end');
}
