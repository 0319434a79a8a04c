import { platform } from '#platform/background';
import { whileAwake } from '../browser/keep-awake';
import type { Handlers } from '../protocol/messages';
import type { Database } from '../store/database';
import type { Run } from '../store/records';
import { privateShelf } from './held-files';
import { JobRunner } from './job-runner';
import { type DeliveryOptions, deliverFormats } from './run-delivery';
import { uploadFiles } from './upload/upload';
import { WRITERS } from './writers';

let runner: JobRunner | undefined;

function jobsOf(db: Database): JobRunner {
  runner ??= new JobRunner({
    db,
    shelf: privateShelf,
    downloads: platform.downloads,
    writers: WRITERS,
    upload: (target, files, options) => uploadFiles(db, target, files, options),
    whileAwake,
  });
  return runner;
}

/** Also takes up the jobs that a killed worker left. */
export function exportHandlers(db: Database): Partial<Handlers> {
  const jobs = jobsOf(db);
  return {
    'export.start': (request) => jobs.start(request),
    'export.get': ({ jobId }) => jobs.get(jobId),
    'export.cancel': ({ jobId }) => jobs.cancel(jobId),
    'export.upload': ({ jobId, upload }) => jobs.repeatDelivery(jobId, upload),
    'export.discard': ({ jobId }) => jobs.discard(jobId),
  };
}

/** Saves and uploads the formats of a run that has ended. Safe to call again after a restart. */
export function deliverRun(db: Database, run: Run, options: DeliveryOptions): Promise<void> {
  return deliverFormats(jobsOf(db), run, options);
}

export async function discardExportsOf(db: Database, runId: string): Promise<void> {
  for (const id of await db.exportJobs.where({ runId }).primaryKeys()) await jobsOf(db).discard(id);
}
