import { Camera } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { formatCount } from '../../lib/text/amounts';
import { EmptyState } from '../controls/empty-state';
import { VirtualList } from '../controls/virtual-list';
import { db } from '../database';
import { formatUrl } from '../format';
import { useLive } from '../use-live';
import { LIVE_ROWS } from './queries';

/** The latest captures, newest first. */
export function Captured({ run }: { run: Run }): VNode | null {
  const captures = useLive(
    () => db.captures.where({ runId: run.id }).reverse().limit(LIVE_ROWS).toArray(),
    [run.id],
  );
  if (!captures) return null;
  if (captures.length === 0) {
    return (
      <EmptyState icon={Camera} title="Nothing is captured">
        {run.endedAt ? 'Missed and Log say why.' : 'Pages appear here as they are saved.'}
      </EmptyState>
    );
  }
  const more = run.counts.versions - LIVE_ROWS;
  return (
    <>
      <VirtualList
        label="Latest captures"
        items={captures}
        rowHeight={42}
        maxHeight="var(--list-height)"
      >
        {({ title, url, version }) => (
          <div class="row small" title={url}>
            <div class="grow">
              <p class="truncate">
                <strong>{title || 'Untitled'}</strong>
              </p>
              <p class="truncate muted">{formatUrl(url, run.urls[0])}</p>
            </div>
            {version > 1 && <span class="tag">version {version}</span>}
          </div>
        )}
      </VirtualList>
      {more > 0 && <p class="muted small">And {formatCount(more)} more in the library.</p>}
    </>
  );
}
