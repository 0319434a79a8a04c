import { basename, extname } from 'node:path';
import type { ExportRequest } from '../../lib/protocol/messages';
import type { ExportJob } from '../../lib/store/records';
import type { Bridge } from '../bridge';
import { Failure, fileProblem } from '../failure';
import { poll } from '../poll';
import { receiveFile } from './receive-file';

export interface SavedFile {
  path: string;
  size: number;
  /** Records that could not be read and were left out. */
  problems: string[];
}

type OnProgress = (done: number, total: number, text: string) => void;

/** One file takes the name asked for. Several are named after it, with their site and number. */
function pathFor(name: string, asked: string, { files, baseName = '' }: ExportJob): string {
  if (files.length === 1) return asked;
  return asked.slice(0, -extname(asked).length) + basename(name.slice(baseName.length));
}

/** Has the extension write an export, and moves it out of the browser to `path`. */
export async function saveExport(
  bridge: Bridge,
  request: Omit<ExportRequest, 'delivery'>,
  path: string,
  onProgress: OnProgress = () => {},
): Promise<SavedFile[]> {
  const { id: jobId } = await bridge.send('export.start', { ...request, delivery: 'hold' });
  try {
    const job = await poll(async () => {
      const job = await bridge.send('export.get', { jobId });
      if (job?.state === 'done') return job;
      if (job?.state !== 'writing') throw new Error(job?.error ?? 'the export was cancelled');
      onProgress(job.done, job.total, `Writing ${basename(path)}`);
      return undefined;
    });
    const files: SavedFile[] = [];
    for (const { name, size } of job.files) {
      const file = { path: pathFor(name, path, job), size, problems: job.problems ?? [] };
      await receiveFile(file, (url) => bridge.call('putHeldFile', jobId, name, url));
      files.push(file);
    }
    return files;
  } catch (error) {
    throw new Failure(`Could not write ${path}: ${fileProblem(error)}`);
  } finally {
    // With the browser gone there is nothing to discard, and the first error is the one to show.
    await bridge.send('export.discard', { jobId }).catch(() => {});
  }
}
