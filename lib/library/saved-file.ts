import type { Bytes } from '../capture/exchange';
import { InputError } from '../protocol/input-error';
import { readBody } from '../store/bodies';
import type { Database } from '../store/database';
import type { Capture, Entry } from '../store/records';
import { versionsOf } from './entries';
import { fileNameOf } from './readable-url';

export type SavedFile = [name: string, bytes: Bytes];

/** A linked document, exactly as it was stored. */
export async function documentFile(db: Database, capture: Capture): Promise<SavedFile> {
  return [fileNameOf(capture.url), await readBody(db, capture.body)];
}

/** An API definition as its server sent it, under a name from which a scanner can tell its syntax. */
export async function apiDefinitionFile(db: Database, entry: Entry): Promise<SavedFile> {
  const capture = (await versionsOf(db, entry.runId, entry.key)).at(-1);
  // A definition that a tab showed has a snapshot as its capture; its own text is in the response.
  const responses = await db.responses
    .where({ runId: entry.runId, url: entry.finalUrl ?? entry.url })
    .toArray();
  const hash =
    capture?.kind === 'file' ? capture.body : responses.findLast((one) => one.body)?.body;
  if (!hash) throw new InputError('The run saw this API in use, but holds no definition of it.');
  const bytes = await readBody(db, hash);
  const isJson = /^\s*[{[]/.test(new TextDecoder().decode(bytes.subarray(0, 1024)));
  const ending = isJson ? 'json' : entry.api === 'graphql' ? 'graphql' : 'yaml';
  return [`${new URL(entry.url).hostname}-${entry.api}.${ending}`, bytes];
}
