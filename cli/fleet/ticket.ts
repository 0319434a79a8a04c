import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { type Order, storedAs } from '../../lib/fleet/order';
import { toPacket } from '../../lib/fleet/packet';
import { type JobData, type JobResult, LOCK_MS } from './jobs';
import type { Store } from './store/store';

const LOOK_EVERY_MS = 500;

/**
 * Whether this worker may send what must be sent only once. The ticket is in the store, because
 * Redis may forget. A job goes to another worker only after its lock is lost, so a worker that
 * still has the lock with the ticket gone knows that no other can find that ticket.
 */
export async function takeTicket(store: Store, job: Job<JobData>, token = ''): Promise<boolean> {
  const name = storedAs.ticket(job.data.order);
  // First, so that a coordinator that calls the order off can tell whether that was in time.
  await store.put(storedAs.claim(job.data.order), await toPacket(job.id));
  if (!(await store.get(name))) return false;
  await store.delete(name);
  return (await job.extendLock(token, LOCK_MS)) === 1;
}

/** The worker that took the ticket may be alive and still at it, with only its job lost. */
export async function awaitOtherWorker(store: Store, order: Order): Promise<JobResult> {
  const { timeout, timeoutDelay } = order.settings;
  const end = Date.now() + (timeout + timeoutDelay) * 1000;
  while (Date.now() < end && !(await store.get(storedAs.delivery(order))))
    await sleep(LOOK_EVERY_MS);
  return { problem: 'it was interrupted, and may have had its effect, so it is not sent again' };
}
