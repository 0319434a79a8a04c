import type { VNode } from 'preact';
import type { Capture } from '../../../lib/store/records';
import { formatCount } from '../../../lib/text/amounts';
import { VirtualList } from '../../controls/virtual-list';
import { formatClock, formatTime } from '../../format';
import { formatPercent } from '../percent';
import { linkToPage, route } from '../route';
import { useRuns } from '../use-runs';
import { StoredImage } from './stored-image';

interface TimelineProps {
  timeline: Capture[];
  /** The run that is open. The timeline holds other runs' captures too. */
  runId: string;
  selected?: Capture;
}

export function Timeline({ timeline, runId, selected }: TimelineProps): VNode {
  const runs = useRuns();
  const tab = route.value.params.get('tab') ?? undefined;
  const runName = (capture: Capture) =>
    capture.runId === runId ? undefined : runs?.find(({ id }) => id === capture.runId)?.name;
  return (
    <div class="stack timeline">
      <h2>
        Timeline <span class="tag">{formatCount(timeline.length)}</span>
      </h2>
      <VirtualList label="Versions" items={timeline} rowHeight={76} maxHeight="56vh">
        {(capture) => (
          <a
            class="list-row"
            href={linkToPage(capture, { capture: capture.id, tab })}
            aria-current={capture === selected}
          >
            <span class="lines">
              <span class="row">
                <strong class="truncate">
                  {capture.runId === runId ? `Version ${capture.version}` : 'Another run'}
                </strong>
                {!!capture.difference && (
                  <span class="muted small" title="Difference from the nearest earlier version">
                    {formatPercent(capture.difference)}
                  </span>
                )}
              </span>
              <span class="truncate muted small" title={formatClock(capture.capturedAt)}>
                {formatTime(capture.capturedAt)}
              </span>
              <span class="truncate small">{capture.note ?? runName(capture)}</span>
            </span>
            {capture.screenshot && (
              <span class="thumbnail">
                <StoredImage hash={capture.screenshot} alt="" />
              </span>
            )}
          </a>
        )}
      </VirtualList>
    </div>
  );
}
