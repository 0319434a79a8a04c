import type { Database } from '../store/database';
import { compareRuns } from './compare-runs';
import { updateIndex } from './search/indexer';

export interface Progress {
  done: number;
  total: number;
}

export type OnProgress = (progress: Progress) => void;

/** The library's work that reads every page, and so is done off the main thread. */
export const JOBS = {
  // Under a lock, or two open libraries would each do all of it.
  index: (db: Database, _: undefined, onProgress: OnProgress) =>
    navigator.locks.request('search-index', () => updateIndex(db, onProgress)),
  compare: compareRuns,
};

export type JobName = keyof typeof JOBS;
export type JobRequest<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobMessage = { progress: Progress } | { result: unknown } | { error: string };
