import { platform } from '#platform/background';
import { underWatchdog } from '../browser/background-life';
import { secretVault } from '../browser/secret-vault';
import type { Keeper } from '../capture/keeper';
import type { Handlers } from '../protocol/messages';
import type { Database } from '../store/database';
import type { Run } from '../store/records';
import { privateShelf } from './held-files';
import { JobRunner } from './job-runner';
import { removeLateSecrets } from './late-secrets';
import { type DeliveryOptions, deliverFormats } from './run-delivery';
import { uploadFiles } from './upload/upload';
import { WRITERS } from './writers';

let runner: JobRunner | undefined;

/** The keeper of a run that is capturing. */
type KeeperOf = (runId: string) => Keeper | undefined;

function jobsOf(db: Database, keeperOf?: KeeperOf): JobRunner {
  runner ??= new JobRunner({
    db,
    shelf: privateShelf,
    downloads: platform.downloads,
    startWorkers: platform.startWorkers,
    writers: WRITERS,
    removeLateSecrets: (runId) =>
      removeLateSecrets(db, runId, { keeper: keeperOf?.(runId), vault: secretVault(runId) }),
    upload: (target, files, options) => uploadFiles(db, target, files, options),
    whileAwake: underWatchdog,
  });
  return runner;
}

/** Also takes up the jobs that a killed worker left. */
export function exportHandlers(db: Database, keeperOf: KeeperOf): Partial<Handlers> {
  const jobs = jobsOf(db, keeperOf);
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
