import { ListChecks } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { formatCount } from '../../lib/text/amounts';
import { EmptyState } from '../controls/empty-state';
import { VirtualList } from '../controls/virtual-list';
import { formatUrl } from '../format';
import { useLive } from '../use-live';
import { LIVE_ROWS, queuedEntries } from './queries';

/** The upcoming URLs. */
export function Queue({ run }: { run: Run }): VNode | null {
  const entries = useLive(() => queuedEntries(run.id).limit(LIVE_ROWS).toArray(), [run.id]);
  if (!entries) return null;
  if (entries.length === 0) {
    return (
      <EmptyState icon={ListChecks} title="Nothing is queued">
        {!run.endedAt && 'Links appear here as they are found.'}
      </EmptyState>
    );
  }
  const more = run.counts.queued - LIVE_ROWS;
  return (
    <>
      <VirtualList
        label="Upcoming pages"
        items={entries}
        rowHeight={26}
        maxHeight="var(--list-height)"
      >
        {({ url, depth }) => (
          <div class="row small">
            <span class="truncate grow" title={url}>
              {formatUrl(url, run.urls[0])}
            </span>
            <span class="muted aside">depth {depth}</span>
          </div>
        )}
      </VirtualList>
      {more > 0 && <p class="muted small">And {formatCount(more)} more.</p>}
    </>
  );
}
