import type { QueueEvents } from 'bullmq';
import type { Order, Report } from '../../lib/fleet/order';
import { JOB_OPTIONS, type JobResult, PREFIX, queueName, type Setup } from './jobs';
import { ignore, type PageQueue, Queues } from './queues';
import type { Connection } from './redis';
import type { Roster } from './roster';

interface Parts {
  bullmq: typeof import('bullmq');
  connection: Connection;
  roster: Roster;
  setup: Setup;
  onReport(report: Report): void;
}

interface Placed {
  order: Order;
  /** Whose queue it is in. */
  worker?: string;
}

/** The coordinator's open orders, each a BullMQ job. */
export class OrderBook {
  private readonly placed = new Map<string, Placed>();
  private readonly events = new Map<string | undefined, QueueEvents>();
  private readonly queues: Queues;

  constructor(private readonly parts: Parts) {
    this.queues = new Queues(parts.bullmq, parts.connection);
  }

  async place(order: Order): Promise<void> {
    const { roster, setup } = this.parts;
    const worker = roster.find(order.worker);
    this.placed.set(order.id, { order, worker });
    const queue = this.queueOf(worker);
    // The crawl spaces the orders that it places. This also spaces those that are tried again.
    if (order.settings.delay > 0) await queue.setGlobalRateLimit(1, order.settings.delay);
    await queue.add(order.kind, { ...setup, order }, { ...JOB_OPTIONS, jobId: order.id });
  }

  /** Makes up for what BullMQ cannot know: that Redis lost its data, or that a queue has no worker. */
  async review(): Promise<void> {
    const reviews = [...this.placed].map(async ([id, { order, worker }]) => {
      const queue = this.queueOf(worker);
      const job = await queue.getJob(id);
      if (!this.placed.has(id)) return;
      if (job?.finishedOn) return this.end(id, job.returnvalue ?? { problem: job.failedReason });
      if (!job || worker !== this.parts.roster.find(worker)) return this.place(order);
      if (job.progress) this.parts.onReport({ id, state: 'sent' });
    });
    await Promise.all(reviews);
  }

  /** Empties the common queue, those of these workers, and every other that has been used. */
  async clear(workers: string[] = []): Promise<void> {
    for (const worker of [undefined, ...workers]) this.queues.of(worker);
    const clearing = [...this.queues.open.values()].flatMap((queue) => [
      queue.obliterate({ force: true }),
      // It would outlast the queue, and hold back the next run.
      queue.removeRateLimitKey(),
    ]);
    await Promise.all(clearing);
  }

  async close(): Promise<void> {
    this.placed.clear();
    await Promise.all([...this.events.values()].map((events) => events.close()));
  }

  private queueOf(worker?: string): PageQueue {
    const { bullmq, connection, onReport } = this.parts;
    if (!this.events.has(worker)) {
      // From the first event, as one may come before this has connected.
      const options = { connection: connection.client, prefix: PREFIX, lastEventId: '0' };
      const events = new bullmq.QueueEvents(queueName(worker), options);
      events.on('error', ignore);
      events.on('progress', ({ jobId }) => onReport({ id: jobId, state: 'sent' }));
      events.on('completed', ({ jobId, returnvalue }) => this.end(jobId, returnvalue as JobResult));
      this.events.set(worker, events);
    }
    return this.queues.of(worker);
  }

  private end(id: string, { problem, pauseMs }: JobResult): void {
    if (!this.placed.delete(id)) return;
    if (pauseMs) this.queues.holdBack(pauseMs).catch(ignore);
    this.parts.onReport({ id, state: 'ended', problem });
  }
}
