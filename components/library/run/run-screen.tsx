import { ArchiveX, GitCompareArrows } from 'lucide-preact';
import type { VNode } from 'preact';
import { hasEnded } from '../../../lib/run/status';
import type { Run } from '../../../lib/store/records';
import { formatDuration, formatSize, plural } from '../../../lib/text/amounts';
import { ErrorBanner } from '../../controls/banner';
import { EmptyState } from '../../controls/empty-state';
import { StatusPill } from '../../controls/status-pill';
import { db } from '../../database';
import { ExportJobs } from '../../export/export-jobs';
import { ExportMenu } from '../../export/export-menu';
import { formatTime } from '../../format';
import { useAction } from '../../use-action';
import { useLive } from '../../use-live';
import { DeleteRunButton } from '../delete-run-button';
import { Heading } from '../heading';
import { PageScreen } from '../page/page-screen';
import { linkTo, route } from '../route';
import { RunTabs } from './run-tabs';

const BACK = { href: linkTo('runs'), label: 'Runs' };

function RunOverview({ run }: { run: Run }): VNode {
  const action = useAction();
  const { counts, startedAt, endedAt } = run;
  const actions = (
    <>
      {counts.captured > 0 && (
        <>
          <ExportMenu runId={run.id} variant="primary" />
          <a class="button" href={linkTo('compare', { newer: run.id })}>
            <GitCompareArrows aria-hidden />
            Compare
          </a>
        </>
      )}
      {hasEnded(run.status) && (
        <DeleteRunButton run={run} action={action} onDeleted={() => location.replace(BACK.href)} />
      )}
    </>
  );
  return (
    <>
      <Heading
        title={run.name}
        back={BACK}
        badge={<StatusPill status={run.status} />}
        actions={actions}
      >
        <span>{formatTime(run.createdAt)}</span>
        {!!startedAt && !!endedAt && <span>{formatDuration(endedAt - startedAt)}</span>}
        <span>{plural(counts.captured, 'page')}</span>
        {counts.versions > counts.captured && <span>{plural(counts.versions, 'version')}</span>}
        <span>{formatSize(counts.bytes)}</span>
      </Heading>
      <ErrorBanner error={action.error} />
      <ExportJobs runId={run.id} />
    </>
  );
}

export function RunScreen({ runId }: { runId: string }): VNode | null {
  const run = useLive(async () => (await db.runs.get(runId)) ?? null, [runId]);
  const { path, params } = route.value;
  const pageKey = path[2] === 'page' ? (params.get('key') ?? '') : undefined;
  if (run === undefined) return null;
  if (run === null) {
    return (
      <>
        <Heading title="Run not found" back={BACK} />
        <div class="sheet">
          <EmptyState icon={ArchiveX} title="This run is not in the library">
            It was deleted, or it was made in another browser profile.
          </EmptyState>
        </div>
      </>
    );
  }
  const isCovered = pageKey !== undefined;
  return (
    <>
      {isCovered ? (
        <PageScreen key={pageKey} run={run} pageKey={pageKey} />
      ) : (
        <RunOverview run={run} />
      )}
      <RunTabs run={run} isCovered={isCovered} />
    </>
  );
}
