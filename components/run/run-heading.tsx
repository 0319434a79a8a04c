import type { VNode } from 'preact';
import { hasEnded } from '../../lib/run/status';
import type { Run } from '../../lib/store/records';
import { StatusPill } from '../controls/status-pill';
import { formatAgo } from '../format';

function describe({ status, manual, site, siteCount, createdAt, endedAt }: Run): string {
  const mode = manual ? 'Recording' : 'Crawl';
  if (status === 'waiting') return 'Starts when the run before it ends';
  if (status === 'cancelled') return 'Its captures were discarded';
  if (hasEnded(status)) return `${mode} · ended ${formatAgo(endedAt ?? createdAt)}`;
  return siteCount > 1 ? `${mode} · site ${Math.min(site + 1, siteCount)} of ${siteCount}` : mode;
}

export function RunHeading({ run }: { run: Run }): VNode {
  return (
    <div class="row run-heading">
      <div class="grow">
        <h2 class="truncate" title={run.name}>
          {run.name}
        </h2>
        <p class="muted small">{describe(run)}</p>
      </div>
      <span role="status">
        <StatusPill status={run.status} />
      </span>
    </div>
  );
}
