import type { JobsOptions, WorkerOptions } from 'bullmq';
import type { Order, Receipt } from '../../lib/fleet/order';

/** What a worker must have in common with the coordinator. */
export interface Setup {
  /** Its name among Redis's connections. */
  coordinator: string;
  build: string;
  storeId: string;
}

export interface JobData extends Setup {
  order: Order;
}

export interface JobResult extends Partial<Receipt> {
  problem?: string;
}

export const PREFIX = 'dragline';

/** Any worker takes from the common queue. Each also has its own, for what only it can request. */
export function queueName(worker?: string): string {
  return worker === undefined ? 'pages' : `pages-${worker}`;
}

/** These tries are for a worker's own trouble. What a server answers is an outcome. */
export const JOB_OPTIONS: JobsOptions = {
  attempts: 5,
  backoff: { type: 'exponential', delay: 250 },
  removeOnComplete: { count: 1000 },
  removeOnFail: { count: 1000 },
};

export const LOCK_MS = 8000;

export const WORKER_OPTIONS = {
  prefix: PREFIX,
  lockDuration: LOCK_MS,
  lockRenewTime: LOCK_MS / 4,
  stalledInterval: 2000,
  maxStalledCount: 3,
  runRetryDelay: 1000,
  // No limit in itself, but without a limiter a worker does not heed `Queue.rateLimit`.
  limiter: { max: 1_000_000, duration: 1000 },
  maximumRateLimitDelay: 1000,
} satisfies Partial<WorkerOptions>;
