import type { VNode } from 'preact';
import type { Capture } from '../../../lib/store/records';
import { VirtualList } from '../../controls/virtual-list';
import { formatClock, formatCount, formatTime } from '../../format';
import { formatPercent } from '../percent';
import { linkToPage, route } from '../route';
import { useRuns } from '../use-runs';
import { StoredImage } from './stored-image';

interface TimelineProps {
  timeline: Capture[];
  /** The run that is open. Captures of other runs are named by their run. */
  runId: string;
  selected?: Capture;
}

export function Timeline({ timeline, runId, selected }: TimelineProps): VNode {
  const runs = useRuns();
  const tab = route.value.params.get('tab') ?? undefined;
  const nameOf = (capture: Capture) =>
    capture.runId === runId
      ? `Version ${capture.version}`
      : (runs?.find(({ id }) => id === capture.runId)?.name ?? '');
  return (
    <div class="stack tight timeline">
      <h2>
        Timeline <span class="muted">{formatCount(timeline.length)}</span>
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
                <strong class="truncate">{nameOf(capture)}</strong>
                {!!capture.difference && (
                  <span class="muted small" title="Difference from the nearest earlier version">
                    {formatPercent(capture.difference)}
                  </span>
                )}
              </span>
              <span class="truncate muted small" title={formatClock(capture.capturedAt)}>
                {formatTime(capture.capturedAt)}
              </span>
              {capture.note && <span class="truncate small">{capture.note}</span>}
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
