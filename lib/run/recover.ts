import type { Database } from '../store/database';
import { changeRun, move } from './run-record';
import { UNDER_WAY } from './status';
import type { Supervisor } from './supervisor';

/**
 * Picks up after a start of the background. When only the worker was killed, runs go on by
 * themselves. After the browser was, the sign-in may be gone too, so they wait for the user.
 */
export async function recover(
  db: Database,
  supervisor: Supervisor,
  { isNewBrowser }: { isNewBrowser: boolean },
): Promise<void> {
  for (const { id, status, discarding } of await db.runs.toArray()) {
    if (discarding) await supervisor.discard(id);
    else if (isNewBrowser && (UNDER_WAY.includes(status) || status === 'waiting')) {
      await changeRun(db, id, (run) => {
        move(run, 'paused');
        run.notices = [
          ...run.notices.filter(({ kind }) => kind === 'hint'),
          { kind: 'interrupted', text: 'The browser closed during this run. It can be resumed.' },
        ];
      });
    }
    // Tab IDs mean other tabs in a new browser.
    if (isNewBrowser) await db.privateValues.delete([id, 'tabId']);
  }
  await supervisor.advance();
}
