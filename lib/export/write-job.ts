import type { Database } from '../store/database';
import type { Capture, ExportJob, Run } from '../store/records';
import { asLocal } from '../text/local-time';
import { safeName } from './files/safe-name';
import type { ExportContext, FormatWriter } from './format';
import type { Shelf, ShelfFile } from './held-files';

const PROGRESS_EVERY_MS = 250;
const MOST_PROBLEMS_KEPT = 100;
const LONGEST_RUN_NAME = 60;

/** The run's name and when it began, in local time: intranet.example-2027-01-04-1530 */
function baseNameOf({ name, createdAt }: Run): string {
  const time = asLocal(createdAt).toISOString().slice(0, 16).replace('T', '-').replace(':', '');
  return `${safeName(name.trim() || 'dragline', LONGEST_RUN_NAME)}-${time}`;
}

async function capturesOf(db: Database, { runId, captureIds }: ExportJob): Promise<Capture[]> {
  if (!captureIds) return db.captures.where({ runId }).toArray();
  const rows = await db.captures.bulkGet([...new Set(captureIds)].sort((a, b) => a - b));
  const captures = rows.filter((row): row is Capture => row?.runId === runId);
  if (captures.length === 0) throw new Error('None of the chosen pages is in this run.');
  return captures;
}

/** Writes a job's files to the shelf, and returns what its record should then say. */
export async function writeJob(
  job: ExportJob,
  {
    db,
    shelf,
    write,
    redacted,
    startWorkers,
  }: Pick<ExportContext, 'db' | 'redacted' | 'startWorkers'> & {
    shelf: Shelf;
    write: FormatWriter;
  },
  signal: AbortSignal,
): Promise<Partial<ExportJob>> {
  const [stored, captures] = await db.transaction('r', db.runs, db.captures, () =>
    Promise.all([db.runs.get(job.runId), capturesOf(db, job)]),
  );
  if (!stored) throw new Error('The run was deleted.');
  const run = redacted(stored);
  const baseName = baseNameOf(run);
  const open = new Set<ShelfFile>();
  const files: ExportJob['files'] = [];
  const problems: string[] = [];
  let unreadable = 0;
  let total = 0;
  let reportedAt = 0;

  try {
    await write({
      db,
      run,
      captures,
      redacted,
      signal,
      startWorkers,
      layout: job.layout ?? run.settings.layout,
      isWholeRun: !job.captureIds,
      baseName,
      progress(done, ofAll) {
        total = ofAll;
        if (Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
        reportedAt = Date.now();
        // Whatever stops this write also stops the job's last one, which is reported.
        db.exportJobs.update(job.id, { done, total }).catch(() => {});
      },
      problem(text) {
        if (++unreadable <= MOST_PROBLEMS_KEPT) problems.push(text);
      },
      async createFile(name) {
        const file = await shelf.create(job.id, name);
        open.add(file);
        let size = 0;
        return {
          async write(bytes) {
            signal.throwIfAborted();
            size += bytes.length;
            await file.write(bytes);
          },
          async close() {
            await file.close();
            open.delete(file);
            files.push({ name, size });
          },
        };
      },
    });
  } finally {
    await Promise.allSettled([...open].map((file) => file.abort()));
  }
  signal.throwIfAborted();
  if (total > 0 && unreadable >= total)
    throw new Error(`Nothing could be exported. ${problems[0]}`);
  return { written: true, baseName, done: total, total, files, problems };
}
