import { platform } from '#platform/background';
import { underWatchdog } from '../browser/background-life';
import { secretVault } from '../browser/secret-vault';
import type { Keeper } from '../capture/keeper';
import type { Handlers } from '../protocol/messages';
import type { Database } from '../store/database';
import { privateShelf } from './held-files';
import { JobRunner } from './job-runner';
import { removeLateSecrets } from './late-secrets';
import { uploadFiles } from './upload/upload';
import { WRITERS } from './writers';

/** The keeper of a run that is capturing. */
type KeeperOf = (runId: string) => Keeper | undefined;

/** Also takes up the jobs that a killed worker left. */
export function startJobs(db: Database, keeperOf: KeeperOf): JobRunner {
  return new JobRunner({
    db,
    shelf: privateShelf,
    downloads: platform.downloads,
    startWorkers: platform.startWorkers,
    writers: WRITERS,
    removeLateSecrets: (runId) =>
      removeLateSecrets(db, runId, { keeper: keeperOf(runId), vault: secretVault(runId) }),
    upload: (target, files, options) => uploadFiles(db, target, files, options),
    whileAwake: underWatchdog,
  });
}

export function exportHandlers(jobs: JobRunner): Partial<Handlers> {
  return {
    'export.start': (request) => jobs.start(request),
    'export.get': ({ jobId }) => jobs.get(jobId),
    'export.cancel': ({ jobId }) => jobs.cancel(jobId),
    'export.upload': ({ jobId, upload }) => jobs.repeatDelivery(jobId, upload),
    'export.discard': ({ jobId }) => jobs.discard(jobId),
  };
}
