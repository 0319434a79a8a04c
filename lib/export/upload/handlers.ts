import type { Handlers } from '../../protocol/messages';
import type { Database } from '../../store/database';
import { readKeys, saveKeys } from './keys';
import { parseUploadTarget } from './target';
import { checkTarget } from './upload';

/** Keys go in, and no command gives them back. */
export function uploadHandlers(db: Database): Partial<Handlers> {
  return {
    'upload.setKeys': ({ target, ...keys }) => saveKeys(db, parseUploadTarget(target), keys),
    'upload.hasKeys': async ({ target }) => !!(await readKeys(db, parseUploadTarget(target))),
    'upload.check': ({ target }) => checkTarget(db, target),
  };
}
