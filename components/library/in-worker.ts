import type { JobMessage, JobName, JobRequest, JobResult, Progress } from '../../lib/library/jobs';

/** Runs a long job on a thread of its own, which ends with the job or when `signal` aborts. */
export function inWorker<Name extends JobName>(
  name: Name,
  request: JobRequest<Name>,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<JobResult<Name>> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  return new Promise<JobResult<Name>>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.onmessage = ({ data }: MessageEvent<JobMessage>) => {
      if ('progress' in data) onProgress(data.progress);
      else if ('error' in data) reject(new Error(data.error));
      else resolve(data.result as JobResult<Name>);
    };
    worker.postMessage({ name, request });
  }).finally(() => worker.terminate());
}
