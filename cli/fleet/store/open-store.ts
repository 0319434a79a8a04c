import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { InputError } from '../../../lib/protocol/input-error';
import { Failure, fileProblem } from '../../failure';
import { bucketStore } from './bucket-store';
import { folderStore } from './folder-store';
import type { Store } from './store';

const ID_NAME = 'dragline-store';

export interface OpenStore extends Store {
  /** As it can be shown and kept. */
  address: string;
}

/** Every failure of the store that this gives is one line that names it. */
export function openStore(given: string): OpenStore {
  const isBucket = /^s3:/i.test(given);
  if (!given || (!isBucket && given.includes('://')))
    throw new InputError('--store must be a folder, or s3://BUCKET/PREFIX.');
  const address = isBucket ? given : resolve(given);
  const store = isBucket ? bucketStore(address) : folderStore(address);
  const fail = (error: unknown): never => {
    throw new Failure(`Cannot use the store ${address}: ${fileProblem(error).replace(/\.$/, '')}.`);
  };
  return {
    address,
    get: (name) => store.get(name).catch(fail),
    put: (name, bytes) => store.put(name, bytes).catch(fail),
    delete: (name) => store.delete(name).catch(fail),
    deleteFolder: (name) => store.deleteFolder(name).catch(fail),
  };
}

export async function checkWritable(store: Store): Promise<void> {
  const name = `${randomUUID()}.check`;
  await store.put(name, new Uint8Array(1));
  await store.delete(name);
}

/** Tells stores apart, whatever path each machine has for one. Empty until it has been given one. */
export async function idOf(store: Store): Promise<string> {
  return new TextDecoder().decode(await store.get(ID_NAME));
}

export async function giveId(store: Store): Promise<string> {
  if (!(await idOf(store))) await store.put(ID_NAME, new TextEncoder().encode(randomUUID()));
  return idOf(store);
}
