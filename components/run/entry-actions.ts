import { send } from '../../lib/protocol/transport';
import type { Entry } from '../../lib/store/records';
import { plural } from '../../lib/text/amounts';
import { confirm } from '../controls/confirm';

const keysOf = (entries: Entry[]): string[] => entries.map((entry) => entry.key);

export function approve({ runId, key }: Entry): Promise<void> {
  return send('run.requeue', { runId, keys: [key] });
}

/** Visits them again. A form post is sent a second time only when the user says so. */
export async function retry(runId: string, entries: Entry[]): Promise<void> {
  const posts = entries.filter((entry) => entry.post || entry.approved).length;
  const agreed =
    !posts ||
    (await confirm({
      title: 'Send again?',
      text: `This sends ${plural(posts, 'form or command', 'forms or commands')} again. The application may have acted the first time, although the page failed.`,
      action: 'Send again',
      danger: true,
    }));
  if (agreed) await send('run.requeue', { runId, keys: keysOf(entries) });
}

/** Resolves to whether the user went through with it. */
export async function deletePages(runId: string, entries: Entry[]): Promise<boolean> {
  const pages = plural(entries.length, 'page');
  const agreed = await confirm({
    title: `Delete ${pages}?`,
    text: 'Every version in this run is deleted for good, with its screenshot and note. The URL stays in the list, marked as deleted.',
    action: `Delete ${pages}`,
    danger: true,
  });
  if (agreed) await send('pages.delete', { runId, keys: keysOf(entries) });
  return agreed;
}
