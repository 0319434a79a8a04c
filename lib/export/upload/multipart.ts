import { escapeUTF8 } from 'entities';
import type { Answer, Bucket } from './bucket';
import { Refusal, xmlText } from './refusal';

const PART_BYTES = 8 * 1024 * 1024;
const MOST_PARTS = 10_000;
const PARTS_AT_ONCE = 3;
const ABANDON_TIMEOUT_MS = 15_000;
/** Marks the object as this attempt's, to tell it from an older one of the same name. */
const ATTEMPT_HEADER = 'x-amz-meta-dragline-attempt';

export interface Sending {
  signal: AbortSignal;
  /** The storage has accepted this many more bytes. */
  onSent(bytes: number): void;
}

const read = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

/** Any web server may answer 200. Only storage answers with what was asked for. */
function required(value: string | null): string {
  if (!value) throw new Refusal('The endpoint does not answer like S3-compatible storage.', false);
  return value;
}

/** The query that names a multipart upload, from the answer that began it. */
export function uploadQuery({ body }: Answer): string {
  return `uploadId=${encodeURIComponent(required(xmlText(body, 'UploadId')))}`;
}

/** Frees the parts, which are billed. If even that fails, the first error is the one to report. */
export async function abandon(bucket: Bucket, name: string, query: string): Promise<void> {
  const signal = AbortSignal.timeout(ABANDON_TIMEOUT_MS);
  await bucket.sendOnce({ method: 'DELETE', name, query, signal }).catch(() => {});
}

/** Returns the parts' ETags. Only the parts on their way are in memory. */
async function sendParts(bucket: Bucket, file: File, upload: string, sending: Sending) {
  const size = Math.max(PART_BYTES, Math.ceil(file.size / MOST_PARTS));
  const failure = new AbortController();
  const signal = AbortSignal.any([sending.signal, failure.signal]);
  const tags: string[] = [];
  let next = 0;
  const work = async () => {
    for (let index = next++; index * size < file.size; index = next++) {
      const body = await read(file.slice(index * size, (index + 1) * size));
      const query = `partNumber=${index + 1}&${upload}`;
      const answer = await bucket.send({ method: 'PUT', name: file.name, query, body, signal });
      tags[index] = required(answer.headers.get('etag'));
      sending.onSent(body.length);
    }
  };
  const workers = Array.from({ length: PARTS_AT_ONCE }, work);
  await Promise.all(workers.map((worker) => worker.catch((error) => failure.abort(error))));
  signal.throwIfAborted();
  return tags;
}

function partList(tags: string[]): string {
  const parts = tags.map((tag, index) => {
    return `<Part><PartNumber>${index + 1}</PartNumber><ETag>${escapeUTF8(tag)}</ETag></Part>`;
  });
  return `<CompleteMultipartUpload>${parts.join('')}</CompleteMultipartUpload>`;
}

async function sendInParts(bucket: Bucket, file: File, sending: Sending): Promise<void> {
  const object = { name: file.name, signal: sending.signal };
  const attempt = crypto.randomUUID();
  const headers = { [ATTEMPT_HEADER]: attempt };
  const begun = await bucket.send({ ...object, method: 'POST', query: 'uploads', headers });
  const query = uploadQuery(begun);
  try {
    const body = new TextEncoder().encode(partList(await sendParts(bucket, file, query, sending)));
    await bucket.send({ ...object, method: 'POST', query, body }).catch(async (error) => {
      // When only the answer was lost, the next try finds no upload, yet the object is there.
      const stored = await bucket.sendOnce({ ...object, method: 'HEAD' }).catch(() => undefined);
      if (stored?.headers.get(ATTEMPT_HEADER) !== attempt) throw error;
    });
  } catch (error) {
    await abandon(bucket, file.name, query);
    throw error;
  }
}

/** Stores a file under its name. The object appears only when it is whole. */
export async function sendFile(bucket: Bucket, file: File, sending: Sending): Promise<void> {
  if (file.size > PART_BYTES) return sendInParts(bucket, file, sending);
  const { signal, onSent } = sending;
  const answer = await bucket.send({
    method: 'PUT',
    name: file.name,
    body: await read(file),
    signal,
  });
  required(answer.headers.get('etag'));
  onSent(file.size);
}
