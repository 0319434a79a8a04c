import type { Queue } from 'bullmq';
import { type JobData, type JobResult, PREFIX, queueName } from './jobs';
import type { Connection } from './redis';

export type PageQueue = Queue<JobData, JobResult>;

/** BullMQ reports here what it then recovers from, and the connection tells of an outage. */
export const ignore = (): void => {};

/** The queues that this process has used, each opened once. */
export class Queues {
  readonly open = new Map<string | undefined, PageQueue>();

  constructor(
    private readonly bullmq: typeof import('bullmq'),
    private readonly connection: Connection,
  ) {}

  of(worker?: string): PageQueue {
    const options = { connection: this.connection.client, prefix: PREFIX };
    const queue =
      this.open.get(worker) ??
      new this.bullmq.Queue<JobData, JobResult>(queueName(worker), options).on('error', ignore);
    this.open.set(worker, queue);
    return queue;
  }

  /** No worker begins a job meanwhile. A longer pause that is in force stays. */
  async holdBack(ms: number): Promise<void> {
    for (const queue of this.open.values()) {
      if ((await queue.getRateLimitTtl()) < ms) await queue.rateLimit(Math.ceil(ms));
    }
  }
}
