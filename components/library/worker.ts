import { JOBS, type JobMessage, type JobName } from '../../lib/library/jobs';
import { db } from '../database';

const tell = (message: JobMessage): void => postMessage(message);

self.onmessage = async ({ data }: MessageEvent<{ name: JobName; request: never }>) => {
  try {
    tell({ result: await JOBS[data.name](db, data.request, (progress) => tell({ progress })) });
  } catch (error) {
    tell({ error: (error as Error).message });
  }
};
