import type { VNode } from 'preact';
import { awaitsApproval } from '../../../lib/library/filters';
import { apiDefinitionFile } from '../../../lib/library/saved-file';
import type { Entry } from '../../../lib/store/records';
import { Button } from '../../controls/button';
import { db } from '../../database';
import { formatUrl } from '../../format';
import { approve, retry } from '../../run/entry-actions';
import { saveFile } from '../../save-file';
import type { Action } from '../../use-action';

function offerFor(entry: Entry): [label: string, work: () => Promise<void>] | undefined {
  if (awaitsApproval(entry)) return ['Approve', () => approve(entry)];
  if (entry.outcome === 'failed') return ['Retry', () => retry(entry.runId, [entry])];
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
