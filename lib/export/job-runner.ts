import type { Downloads } from '../browser/downloads';
import type { StartWorkers } from '../browser/export-workers';
import { InputError } from '../protocol/input-error';
import type { ExportRequest } from '../protocol/messages';
import { getRun } from '../run/run-record';
import type { Database } from '../store/database';
import { isDiskFull } from '../store/disk-full';
import type { ExportFormat, ExportJob, UploadTarget } from '../store/records';
import { safeName } from './files/safe-name';
import type { FormatWriter, RowFilter } from './format';
import type { Shelf } from './held-files';
import { writeJob } from './write-job';

/** A job that takes the worker down with it must not do so for ever. */
const MOST_RESTARTS = 2;
/** By then, the command that asked for held files is surely gone. */
const HOLD_MS = 24 * 60 * 60 * 1000;
const LONGEST_FOLDER_NAME = 80;

export interface JobTools {
  db: Database;
  shelf: Shelf;
  downloads: Downloads;
  startWorkers: StartWorkers;
  writers: Partial<Record<ExportFormat, FormatWriter>>;
  removeLateSecrets(runId: string): Promise<RowFilter>;
  upload(
    target: UploadTarget,
    files: File[],
    options: { signal: AbortSignal; onProgress(sent: number, total: number): void },
  ): Promise<void>;
  /** Keeps the background awake until `work` settles, and has it started again if it is killed. */
  whileAwake(work: Promise<void>): Promise<void>;
}

interface ActiveJob {
  controller: AbortController;
  ended: Promise<void>;
  onUploading?: () => unknown;
}

const isUnfinished = ({ state }: ExportJob) => state === 'writing' || state === 'uploading';

function explainFailure(error: Error): string {
  return isDiskFull(error)
    ? 'The disk is full. Free some space and export again; the run itself is safe.'
    : error.message;
}

/** Takes jobs through writing, saving and upload. Each step is on record before the next begins. */
export class JobRunner {
  readonly #active = new Map<string, ActiveJob>();
  readonly #recovered: Promise<void>;

  constructor(private readonly tools: JobTools) {
    this.#recovered = this.#recover();
  }

  async start(request: ExportRequest, id: string = crypto.randomUUID()): Promise<ExportJob> {
    const { db, writers } = this.tools;
    await this.#recovered;
    if (!Object.hasOwn(writers, request.format)) {
      throw new InputError(`There is no export format named ${JSON.stringify(request.format)}.`);
    }
    const run = await getRun(db, request.runId);
    if (run.status === 'cancelled') throw new InputError('A cancelled run has nothing to export.');
    const job: ExportJob = {
      ...request,
      id,
      state: 'writing',
      done: 0,
      total: 0,
      files: [],
      createdAt: Date.now(),
    };
    await db.exportJobs.put(job);
    this.#launch(job);
    return job;
  }

  async get(id: string): Promise<ExportJob | undefined> {
    await this.#recovered;
    return this.tools.db.exportJobs.get(id);
  }

  /** The job's record once nothing more is being done for it. */
  async ended(id: string, onUploading?: () => unknown): Promise<ExportJob | undefined> {
    await this.#recovered;
    const active = this.#active.get(id);
    if (active) active.onUploading ??= onUploading;
    await active?.ended;
    return this.get(id);
  }

  async cancel(id: string): Promise<void> {
    await this.#recovered;
    this.#active.get(id)?.controller.abort();
    await this.ended(id);
  }

  async discard(id: string): Promise<void> {
    await this.cancel(id);
    await this.tools.db.exportJobs.delete(id);
    await this.tools.shelf.remove(id);
  }

  async discardAllOf(runId: string): Promise<void> {
    const ids = await this.tools.db.exportJobs.where({ runId }).primaryKeys();
    for (const id of ids) await this.discard(id);
  }

  /** Tries again to save and upload the files of a job that wrote them and then failed. */
  async repeatDelivery(id: string, upload?: UploadTarget): Promise<void> {
    const job = await this.get(id);
    if (this.#active.has(id)) return;
    if (job?.state !== 'failed' || !job.written) {
      throw new InputError('That export holds no files that are waiting to be sent.');
    }
    const changes = { state: 'writing', error: undefined, upload: upload ?? job.upload } as const;
    const recorded = this.tools.db.exportJobs.update(id, changes);
    this.#launch({ ...job, ...changes });
    await recorded;
    // The run reported this failure at its end. From here on the job speaks for itself.
    await this.tools.db.runs.update(job.runId, (run) => {
      run.notices = run.notices.filter(({ text }) => !job.error || !text.includes(job.error));
    });
  }

  #launch(job: ExportJob): void {
    const controller = new AbortController();
    const work = this.#carryOut({ ...job }, controller.signal);
    const ended = this.tools.whileAwake(work).finally(() => this.#active.delete(job.id));
    this.#active.set(job.id, { controller, ended });
  }

  async #carryOut(job: ExportJob, signal: AbortSignal): Promise<void> {
    const { db, shelf, writers, downloads, startWorkers } = this.tools;
    const record = (changes: Partial<ExportJob>) => {
      Object.assign(job, changes);
      return db.exportJobs.update(job.id, changes);
    };
    try {
      if (!job.written) {
        await shelf.remove(job.id);
        const write = writers[job.format] as FormatWriter;
        const redacted = await this.tools.removeLateSecrets(job.runId);
        await record(await writeJob(job, { db, shelf, write, redacted, startWorkers }, signal));
      }
      for (const file of job.delivery === 'download' ? job.files : []) {
        if (file.saved) continue;
        const folders = (job.folder ?? '').split(/[/\\]/).filter(Boolean);
        const path = [...folders.map((name) => safeName(name, LONGEST_FOLDER_NAME)), file.name];
        const recordUrl = (url: string) => {
          file.downloadUrl = url;
          return record({ files: job.files });
        };
        const saving = { path: path.join('/'), signal, recordUrl, earlierUrl: file.downloadUrl };
        await downloads.save({ jobId: job.id, name: file.name }, saving);
        file.saved = true;
        await record({ files: job.files });
      }
      if (job.upload) {
        await record({ state: 'uploading', done: 0 });
        await this.#active.get(job.id)?.onUploading?.();
        const onProgress = (done: number, total: number) => void record({ done, total });
        await this.tools.upload(job.upload, await shelf.files(job.id), { signal, onProgress });
      }
      await record({ state: 'done' });
      if (job.delivery === 'download') await shelf.remove(job.id);
    } catch (error) {
      // Finished files wait for another try at the upload. Any others go first, because on a full
      // disk the record cannot be written until they have.
      const written = job.state === 'uploading' && !signal.aborted;
      if (!written) await shelf.remove(job.id);
      if (signal.aborted) await record({ state: 'cancelled', written });
      else await record({ state: 'failed', written, error: explainFailure(error as Error) });
    }
  }

  /** Takes up what a killed worker left, and removes files that nobody will come for. */
  async #recover(): Promise<void> {
    const { db, shelf } = this.tools;
    const runIds = new Set(await db.runs.toCollection().primaryKeys());
    const holding = new Set<string>();
    for (const job of await db.exportJobs.toArray()) {
      const restarts = (job.restarts ?? 0) + 1;
      const isAbandoned = job.delivery === 'hold' && Date.now() - job.createdAt > HOLD_MS;
      if (isAbandoned || !runIds.has(job.runId)) {
        await db.exportJobs.delete(job.id);
      } else if (isUnfinished(job) && restarts > MOST_RESTARTS) {
        const error = 'The browser stopped this export several times. Export again.';
        await db.exportJobs.update(job.id, { state: 'failed', error });
        if (job.written) holding.add(job.id);
      } else if (isUnfinished(job)) {
        await db.exportJobs.update(job.id, { restarts });
        holding.add(job.id);
        this.#launch(job);
      } else if (job.written && (job.delivery === 'hold' || job.state === 'failed')) {
        holding.add(job.id);
      }
    }
    for (const id of await shelf.jobIds()) if (!holding.has(id)) await shelf.remove(id);
  }
}
