import { HardDrive } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { hasEnded } from '../../lib/run/status';
import { formatCount, formatSize, plural } from '../../lib/text/amounts';
import { ErrorBanner } from '../controls/banner';
import { EmptyState } from '../controls/empty-state';
import { VirtualList } from '../controls/virtual-list';
import { formatTime } from '../format';
import { useAction } from '../use-action';
import { DeleteRunButton } from './delete-run-button';
import { Heading } from './heading';
import { linkTo } from './route';
import { Totals } from './totals';
import { useRuns } from './use-runs';

export function StorageScreen(): VNode {
  const runs = useRuns();
  const action = useAction();
  const [estimate, setEstimate] = useState<StorageEstimate>();
  useEffect(() => void navigator.storage.estimate().then(setEstimate), [runs]);

  const bySize = (runs ?? []).toSorted((a, b) => b.counts.bytes - a.counts.bytes);
  const largest = bySize[0]?.counts.bytes || 1;
  const sum = (count: 'bytes' | 'captured') =>
    bySize.reduce((total, run) => total + run.counts[count], 0);
  return (
    <>
      <Heading title="Storage">
        Captures stay in this browser profile. They are compressed, and what several runs share is
        stored once.
      </Heading>
      <Totals
        totals={{
          'Used on disk': estimate ? formatSize(estimate.usage ?? 0) : '…',
          'Captured content': formatSize(sum('bytes')),
          Pages: formatCount(sum('captured')),
          Runs: formatCount(bySize.length),
        }}
      />
      <ErrorBanner error={action.error} />
      <div class="sheet">
        {runs?.length === 0 ? (
          <EmptyState icon={HardDrive} title="No run takes up room">
            Runs are listed here by size, so you can delete the largest.
          </EmptyState>
        ) : (
          <VirtualList label="Runs by size" items={bySize} rowHeight={64} maxHeight="60vh">
            {(run) => (
              <div class="list-row">
                <a class="lines" href={linkTo(`runs/${run.id}`)}>
                  <strong class="truncate">{run.name}</strong>
                  <span class="truncate muted small">
                    {formatTime(run.createdAt)} · {plural(run.counts.captured, 'page')}
                  </span>
                </a>
                <span class="share wide-only">
                  <span style={{ width: `${(100 * run.counts.bytes) / largest}%` }} />
                </span>
                <span class="figure">{formatSize(run.counts.bytes)}</span>
                <span class="row-action">
                  {hasEnded(run.status) && <DeleteRunButton run={run} action={action} iconOnly />}
                </span>
              </div>
            )}
          </VirtualList>
        )}
      </div>
    </>
  );
}
