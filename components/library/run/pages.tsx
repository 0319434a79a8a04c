import { FileSearch, List, ListFilter, ListTree } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import {
  countByFilter,
  FILTER_NAMES,
  type FilterName,
  filterEntries,
  filterOf,
} from '../../../lib/library/filters';
import { hasEnded } from '../../../lib/run/status';
import type { Run } from '../../../lib/store/records';
import { ErrorBanner } from '../../controls/banner';
import { Button } from '../../controls/button';
import { EmptyState } from '../../controls/empty-state';
import { useAction } from '../../use-action';
import { Chips } from '../chips';
import { setParams } from '../route';
import { EntryList } from './entry-list';
import { SelectionBar } from './selection-bar';
import { SiteTree } from './site-tree';
import { useEntries } from './use-entries';
import { useSelection } from './use-selection';

function whyEmpty(run: Run, isFiltered: boolean): [title: string, text: string] {
  if (isFiltered)
    return ['No page matches', 'To look inside the pages, use the search at the top.'];
  if (run.status === 'cancelled') return ['This run was cancelled', 'Its captures were discarded.'];
  if (hasEnded(run.status)) return ['This run has no pages', 'It ended before it found any.'];
  return ['No pages yet', 'They are listed here as the run finds them.'];
}

export function Pages({ run, params }: { run: Run; params: URLSearchParams }): VNode {
  const { entries, isComplete, error } = useEntries(run);
  const action = useAction();
  const [text, setText] = useState('');
  const filter: FilterName = FILTER_NAMES.find((name) => name === params.get('filter')) ?? 'all';
  const isTree = params.get('view') === 'tree';
  const counts = useMemo(() => countByFilter(entries), [entries]);
  const shown = useMemo(() => filterEntries(entries, filter, text), [entries, filter, text]);
  const selection = useSelection(shown);
  const chips = FILTER_NAMES.filter((id) => counts[id] || id === filter || id === 'all').map(
    (id) => ({ id, label: filterOf(id).label, count: counts[id] }),
  );
  const { help } = filterOf(filter);
  const [emptyTitle, emptyText] = whyEmpty(run, entries.length > 0);
  const Rows = isTree ? SiteTree : EntryList;

  return (
    <>
      <Chips
        label="Show"
        chips={chips}
        selected={filter}
        onSelect={(id) => setParams({ filter: id })}
      />
      {help && <p class="muted small">{help}</p>}
      <ErrorBanner error={error ?? action.error} />
      <div class="sheet" aria-busy={!isComplete}>
        <div class="toolbar">
          <SelectionBar
            run={run}
            shown={shown}
            selection={selection}
            action={action}
            isComplete={isComplete}
          />
          <div class="row finder">
            <div class="with-icon grow">
              <ListFilter aria-hidden />
              <input
                type="search"
                aria-label="Filter by title or URL"
                placeholder="Filter by title or URL"
                value={text}
                onInput={({ currentTarget }) => setText(currentTarget.value)}
              />
            </div>
            <div class="switch">
              <Button
                icon={List}
                label="List"
                aria-pressed={!isTree}
                onClick={() => setParams({ view: '' })}
              />
              <Button
                icon={ListTree}
                label="Site tree"
                aria-pressed={isTree}
                onClick={() => setParams({ view: 'tree' })}
              />
            </div>
          </div>
        </div>
        {shown.length > 0 && (
          <Rows key={`${filter} ${text}`} entries={shown} selection={selection} action={action} />
        )}
        {shown.length === 0 && isComplete && (
          <EmptyState icon={FileSearch} title={emptyTitle}>
            {emptyText}
          </EmptyState>
        )}
      </div>
    </>
  );
}
