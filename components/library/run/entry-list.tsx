import type { VNode } from 'preact';
import type { Entry } from '../../../lib/store/records';
import { VirtualList } from '../../controls/virtual-list';
import { formatUrl } from '../../format';
import type { Action } from '../../use-action';
import { linkToPage } from '../route';
import { titleOf } from '../title-of';
import { EntryButton } from './entry-button';
import { OutcomeIcon, OutcomeTags, reasonOf, settingFor } from './outcome';
import type { Selection } from './use-selection';

export interface RowsProps {
  entries: Entry[];
  selection: Selection;
  action: Action;
}

function EntryRow({
  entry,
  selection,
  action,
}: { entry: Entry } & Omit<RowsProps, 'entries'>): VNode {
  const url = formatUrl(entry.url);
  const isCaptured = entry.outcome === 'captured';
  const foundOn = entry.foundOn && `Found on ${formatUrl(entry.foundOn)}`;
  const setting = settingFor(entry);
  const why = reasonOf(entry) + (setting ? ` · Setting: ${setting.label}` : '');
  return (
    <div class="list-row">
      <input
        type="checkbox"
        aria-label={`Choose ${url}`}
        checked={selection.has(entry)}
        onChange={({ currentTarget }) => selection.set([entry], currentTarget.checked)}
      />
      <OutcomeIcon entry={entry} />
      <a class="lines" href={linkToPage(entry)}>
        <strong class="truncate">{isCaptured ? titleOf(entry) : url}</strong>
        <span class="truncate muted small" title={why}>
          {isCaptured ? url : why}
        </span>
        {!isCaptured && foundOn && <span class="truncate muted small">{foundOn}</span>}
      </a>
      <OutcomeTags entry={entry} />
      <EntryButton entry={entry} action={action} size="small" />
    </div>
  );
}

export function EntryList({ entries, ...rest }: RowsProps): VNode {
  return (
    <VirtualList label="Pages" items={entries} rowHeight={64} maxHeight="var(--list-height)">
      {(entry) => <EntryRow key={entry.key} entry={entry} {...rest} />}
    </VirtualList>
  );
}
