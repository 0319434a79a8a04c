import type { VNode } from 'preact';
import { awaitsApproval } from '../../../lib/library/filters';
import { apiDefinitionFile } from '../../../lib/library/saved-file';
import { send } from '../../../lib/protocol/transport';
import type { Entry } from '../../../lib/store/records';
import { Button } from '../../controls/button';
import { db } from '../../database';
import { formatUrl } from '../../format';
import { retry } from '../../run/entry-actions';
import { saveFile } from '../../save-file';
import type { Action } from '../../use-action';

function offerFor(entry: Entry): [label: string, work: () => Promise<void>] | undefined {
  const { runId, key } = entry;
  if (awaitsApproval(entry)) return ['Approve', () => send('run.requeue', { runId, keys: [key] })];
  if (entry.outcome === 'failed') return ['Retry', () => retry(runId, [entry])];
  if (entry.api && entry.outcome === 'captured') {
    return ['Save', async () => saveFile(...(await apiDefinitionFile(db, entry)))];
  }
  return undefined;
}

interface EntryButtonProps {
  entry: Entry;
  action: Action;
  size?: 'small';
}

/** The one thing that can be done about a URL, if there is one. */
export function EntryButton({ entry, action, size }: EntryButtonProps): VNode | null {
  const [label, work] = offerFor(entry) ?? [];
  if (!work) return null;
  return (
    <Button
      size={size}
      aria-label={`${label} ${formatUrl(entry.url)}`}
      busy={action.busy}
      // The second click of a double click could land on the row that has moved up into this place.
      onClick={({ detail }) => detail < 2 && action.run(work)}
    >
      {label}
    </Button>
  );
}
