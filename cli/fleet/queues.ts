import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { orAbort } from '../../lib/crawl/wait';
import { type JobData, type JobResult, PREFIX, queueName, WORKER_OPTIONS } from './jobs';
import type { Connection } from './redis';

export type PageQueue = Queue<JobData, JobResult>;

/** BullMQ reports here what it then recovers from, and the connection tells of an outage. */
export const ignore = (): void => {};

/** Only `rateLimit` fills a limiter this wide, so the spacing for --delay does not count. */
const pauseLeft = (queue: PageQueue): Promise<number> =>
  queue.getRateLimitTtl(WORKER_OPTIONS.limiter.max);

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

  /** For a job that was taken before a pause began. */
  async outwaitPause(signal: AbortSignal): Promise<void> {
    await sleep(await orAbort(pauseLeft(this.of()), signal), undefined, { signal });
  }

  /** No worker begins a job meanwhile. A longer pause that is in force stays. */
  async holdBack(ms: number): Promise<void> {
    for (const queue of this.open.values()) {
      if ((await pauseLeft(queue)) < ms) await queue.rateLimit(Math.ceil(ms));
    }
  }
}
