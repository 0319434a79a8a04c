import { InputError } from '../protocol/input-error';
import type { Handlers } from '../protocol/messages';
import type { Database } from '../store/database';
import { deletePages } from './delete-pages';

export function libraryHandlers(db: Database): Partial<Handlers> {
  return {
    'pages.delete': ({ runId, keys }) => deletePages(db, runId, keys),
    'pages.setNote': async ({ captureId, note }) => {
      const found = await db.captures.update(captureId, { note: note.trim() || undefined });
      if (!found) throw new InputError('This version is no longer in the library.');
    },
  };
}
