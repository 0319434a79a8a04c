import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { formatCount, formatDuration, formatSize, plural } from '../../lib/text/amounts';
import { Progress } from '../controls/progress';
import { useRate } from './use-rate';

function formatRate(rate: number | undefined): string {
  if (rate === undefined) return '–';
  return rate < 1 ? `${Math.round(rate * 60)}/min` : `${rate.toFixed(rate < 10 ? 1 : 0)}/s`;
}

/** Captured of found, and the figures that say how it is going. */
export function RunProgress({ run }: { run: Run }): VNode {
  const { captured, queued, skipped, failed, versions, bytes } = run.counts;
  const rate = useRate(run);
  if (run.manual) {
    return (
      <p class="muted">
        <strong class="tally">{formatCount(versions)}</strong>
        {` ${versions === 1 ? 'version' : 'versions'} of ${plural(captured, 'page')} · ${formatSize(bytes)}`}
      </p>
    );
  }

  const found = captured + queued + skipped + failed;
  const figures = {
    ...(run.endedAt
      ? { Took: formatDuration(run.endedAt - (run.startedAt ?? run.endedAt)) }
      : { Rate: formatRate(rate) }),
    Size: formatSize(bytes),
    Skipped: formatCount(skipped),
    Errors: formatCount(failed),
  };
  return (
    <div class="stack run-progress">
      <div class="stack tight">
        <p class="muted">
          <strong class="tally">{formatCount(captured)}</strong> captured of {formatCount(found)}{' '}
          found
        </p>
        <Progress
          label="Progress"
          value={run.stopRequested ? captured + failed : found - queued}
          total={found}
          moving={run.status === 'running'}
        />
      </div>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name} data-tone={name === 'Errors' && failed > 0 ? 'danger' : undefined}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
