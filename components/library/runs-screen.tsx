import { Archive, GitCompareArrows } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { formatCount, formatSize, plural } from '../../lib/text/amounts';
import { EmptyState } from '../controls/empty-state';
import { StatusPill } from '../controls/status-pill';
import { VirtualList } from '../controls/virtual-list';
import { formatAgo, formatTime, formatUrl } from '../format';
import { Heading } from './heading';
import { linkTo } from './route';
import { useRuns } from './use-runs';

function RunRow({ run }: { run: Run }): VNode {
  const { urls, urlCount = urls.length, counts } = run;
  return (
    <a class="list-row run-row" href={linkTo(`runs/${run.id}`)}>
      <span class="lines">
        <strong class="truncate">{run.name}</strong>
        <span class="truncate muted small">
          {run.manual ? 'Recording' : 'Crawl'} of {formatUrl(urls[0] ?? '')}
          {urlCount > 1 && ` and ${formatCount(urlCount - 1)} more`}
        </span>
      </span>
      <span class="lines figure">
        {plural(counts.captured, 'page')}
        {counts.failed > 0 && <span class="problem">{formatCount(counts.failed)} failed</span>}
      </span>
      <span class="figure muted wide-only">{formatSize(counts.bytes)}</span>
      <span class="figure when muted wide-only" title={formatTime(run.createdAt)}>
        {formatAgo(run.createdAt)}
      </span>
      <span class="figure">
        <StatusPill status={run.status} />
      </span>
    </a>
  );
}

export function RunsScreen(): VNode {
  const runs = useRuns();
  const pages = runs?.reduce((sum, run) => sum + run.counts.captured, 0) ?? 0;
  const compare = (
    <a class="button" href={linkTo('compare')}>
      <GitCompareArrows aria-hidden />
      Compare runs
    </a>
  );
  return (
    <>
      <Heading title="Runs" actions={runs && runs.length > 1 && compare}>
        {!!runs?.length && `${plural(pages, 'page')} in ${plural(runs.length, 'run')}`}
      </Heading>
      {runs?.length === 0 && (
        <div class="sheet">
          <EmptyState
            icon={Archive}
            title="Nothing has been captured yet"
            actions={
              <a class="button primary" href={linkTo('workflows')}>
                Set up a workflow
              </a>
            }
          >
            Open a site, press the Dragline button in the toolbar, and choose Start capture or Crawl
            this site. The run will be kept here.
          </EmptyState>
        </div>
      )}
      {!!runs?.length && (
        <div class="sheet">
          <VirtualList label="Runs" items={runs} rowHeight={64} maxHeight="var(--list-height)">
            {(run) => <RunRow run={run} />}
          </VirtualList>
        </div>
      )}
    </>
  );
}
