import { InputError } from '../../protocol/input-error';
import type { Database } from '../../store/database';
import type { UploadKeys, UploadTarget } from '../../store/records';

const NAME = 'upload-keys';

interface SavedKeys {
  keys: UploadKeys;
  /** Where they were entered for. A workflow file that reuses the id cannot send them elsewhere. */
  destination: string;
}

const destinationOf = ({ endpoint, bucket }: UploadTarget) => `${endpoint}/${bucket}`;

function checkKey(label: string, value: string | undefined): string {
  const key = value?.trim() ?? '';
  if (!key) throw new InputError(`The ${label} is missing.`);
  if (/[^!-~]/.test(key)) throw new InputError(`The ${label} holds a space or a stray character.`);
  return key;
}

export async function saveKeys(
  db: Database,
  target: UploadTarget,
  given: UploadKeys,
): Promise<void> {
  const keys: UploadKeys = {
    accessKeyId: checkKey('access key ID', given.accessKeyId),
    secretAccessKey: checkKey('secret access key', given.secretAccessKey),
    sessionToken: given.sessionToken ? checkKey('session token', given.sessionToken) : undefined,
  };
  const value: SavedKeys = { keys, destination: destinationOf(target) };
  await db.privateValues.put({ owner: target.id, name: NAME, value });
}

export async function readKeys(
  db: Database,
  target: UploadTarget,
): Promise<UploadKeys | undefined> {
  const saved = (await db.privateValues.get([target.id, NAME]))?.value as SavedKeys | undefined;
  return saved?.destination === destinationOf(target) ? saved.keys : undefined;
}

export function forgetKeys(db: Database, targetId: string): Promise<void> {
  return db.privateValues.delete([targetId, NAME]);
}
