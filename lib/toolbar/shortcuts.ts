import type { Handlers } from '../protocol/messages';
import { runsUnderWay } from '../store/current-run';
import type { Database } from '../store/database';
import { risksOf } from '../workflow/risks';
import { readDraft } from '../workflow/store';
import { canCapture, planForTab } from './tab-plan';

export interface ShortcutContext {
  db: Database;
  handlers: Pick<Handlers, 'run.start' | 'run.stop' | 'record.captureNow'>;
  hasAcceptedNotice(): Promise<boolean>;
}

/**
 * Does what a keyboard shortcut of the manifest stands for. Returns false when that takes a screen:
 * something must be explained or agreed to first.
 */
export async function runShortcut(
  { db, handlers, hasAcceptedNotice }: ShortcutContext,
  name: string,
  tab: { id?: number; url?: string } | undefined,
): Promise<boolean> {
  const [run] = await runsUnderWay(db);
  if (name === 'capture-now') {
    if (!run?.manual) return false;
    await handlers['record.captureNow']({ runId: run.id });
  } else if (run) {
    await handlers['run.stop']({ runId: run.id });
  } else {
    if (!canCapture(tab?.url) || !(await hasAcceptedNotice())) return false;
    const plan = planForTab(await readDraft(db), tab.url, true);
    if (risksOf(plan).length > 0) return false;
    await handlers['run.start']({ ...plan, tabId: tab.id });
  }
  return true;
}
