import { DomUtils, parseDocument } from 'htmlparser2';
import { Bucket, type ObjectRequest } from '../../../lib/export/upload/bucket';
import type { Refusal } from '../../../lib/export/upload/refusal';
import { parseUploadTarget } from '../../../lib/export/upload/target';
import { InputError } from '../../../lib/protocol/input-error';
import type { Store } from './store';

function keysIn(listing: Uint8Array): string[] {
  const document = parseDocument(new TextDecoder().decode(listing), { xmlMode: true });
  return DomUtils.getElementsByTagName('Key', document).map((key) => DomUtils.textContent(key));
}

/** `s3://bucket/prefix`, with the keys, region and endpoint of AWS's own environment variables. */
export function bucketStore(address: string, env = process.env): Store {
  const [, name, folder] = /^s3:\/\/([a-z\d][\w.-]*)(?:\/+(.*?))?\/*$/i.exec(address) ?? [];
  if (!name) throw new InputError('--store must be a folder, or s3://BUCKET/PREFIX without keys.');
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey)
    throw new InputError('An s3:// store needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.');
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || `s3.${region}.amazonaws.com`;
  const { prefix, ...target } = parseUploadTarget({
    id: 'store',
    endpoint,
    region,
    bucket: name,
    prefix: folder ? `${folder}/` : '',
  });
  const keys = { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined };
  // A listing is asked of the bucket itself, so the prefix is added here.
  const bucket = new Bucket({ ...target, prefix: '' }, keys);
  const send = (request: Omit<ObjectRequest, 'signal'>) =>
    bucket.send({ ...request, signal: new AbortController().signal }).then(
      ({ bytes }) => bytes,
      (error: Refusal) => (error.code === 'NoSuchKey' ? undefined : Promise.reject(error)),
    );

  return {
    get: (name) => send({ method: 'GET', name: prefix + name }),
    put: async (name, body) => void (await send({ method: 'PUT', name: prefix + name, body })),
    delete: async (name) => void (await send({ method: 'DELETE', name: prefix + name })),
    async deleteFolder(folder) {
      let after = '';
      for (;;) {
        const query = `prefix=${encodeURIComponent(`${prefix}${folder}/`)}&marker=${encodeURIComponent(after)}`;
        const names = keysIn((await send({ method: 'GET', name: '', query })) ?? new Uint8Array());
        if (names.length === 0) return;
        for (const name of names) await send({ method: 'DELETE', name });
        after = names.at(-1) as string;
      }
    },
  };
}
