import type { ExportFormat, Run } from '../store/records';
import { FORMATS } from './catalog';
import type { JobRunner } from './job-runner';

export interface DeliveryOptions {
  onUploading(): unknown;
  signal: AbortSignal;
}

/** The same after a restart of the worker, and another once the run has been taken further. */
function jobIdOf({ id, counts }: Run, format: ExportFormat): string {
  return [id, format, counts.versions, counts.failed, counts.skipped, counts.queued].join('-');
}

/** Writes each of the run's formats. One that fails does not keep the user from the others. */
export async function deliverFormats(
  jobs: JobRunner,
  run: Run,
  { onUploading, signal }: DeliveryOptions,
): Promise<void> {
  const failures: string[] = [];
  const { folder, upload } = run;
  // An upload target with no format chosen would silently get nothing.
  const formats = run.formats.length === 0 && upload ? (['zip'] as const) : new Set(run.formats);
  for (const format of formats) {
    signal.throwIfAborted();
    const id = jobIdOf(run, format);
    const cancel = () => void jobs.cancel(id);
    signal.addEventListener('abort', cancel);
    let job = await jobs.ended(id, onUploading);
    if (job?.state !== 'done') {
      await jobs.start({ runId: run.id, format, delivery: 'download', folder, upload }, id);
      if (signal.aborted) cancel();
      job = await jobs.ended(id, onUploading);
    }
    signal.removeEventListener('abort', cancel);
    if (job?.state === 'failed') failures.push(`${FORMATS[format].label}: ${job.error}`);
  }
  signal.throwIfAborted();
  if (failures.length > 0) throw new Error(failures.join(' '));
}
