import { InputError } from '../../protocol/input-error';
import type { Database } from '../../store/database';
import type { UploadTarget } from '../../store/records';
import { Bucket } from './bucket';
import { readKeys } from './keys';
import { abandon, sendFile, uploadQuery } from './multipart';
import { Refusal } from './refusal';
import { parseUploadTarget } from './target';

const CHECK_TIMEOUT_MS = 20_000;

export interface UploadOptions {
  signal: AbortSignal;
  onProgress?(sentBytes: number, totalBytes: number): void;
}

async function openBucket(db: Database, given: UploadTarget): Promise<Bucket> {
  const target = parseUploadTarget(given);
  const keys = await readKeys(db, target);
  if (keys) return new Bucket(target, keys);
  throw new InputError(`No keys are saved for ${target.bucket} at ${target.endpoint}.`);
}

/** Sends each file to the target's prefix plus its name. The files themselves are left alone. */
export async function uploadFiles(
  db: Database,
  target: UploadTarget,
  files: File[],
  { signal, onProgress }: UploadOptions,
): Promise<void> {
  const bucket = await openBucket(db, target);
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let sent = 0;
  const onSent = (bytes: number) => {
    sent += bytes;
    onProgress?.(sent, total);
  };
  for (const file of files) {
    await sendFile(bucket, file, { signal, onSent }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      throw new Error(`${file.name} was not uploaded. ${error.message}`);
    });
  }
}

/** Proves that the keys may write there, by beginning an upload and dropping it. Stores nothing. */
export async function checkTarget(db: Database, target: UploadTarget): Promise<void> {
  const bucket = await openBucket(db, target);
  const name = 'dragline-check';
  const signal = AbortSignal.timeout(CHECK_TIMEOUT_MS);
  const begun = await bucket.sendOnce({ method: 'POST', name, query: 'uploads', signal });
  await abandon(bucket, name, uploadQuery(begun));
}
