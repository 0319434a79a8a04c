import { Equal } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Absence } from '../../../lib/library/absence';
import type { ChangeKind, Comparison, PageChange } from '../../../lib/library/compare-runs';
import { hasEnded } from '../../../lib/run/status';
import type { Run } from '../../../lib/store/records';
import { Banner, ErrorBanner } from '../../controls/banner';
import { EmptyState } from '../../controls/empty-state';
import { Progress } from '../../controls/progress';
import { VirtualList } from '../../controls/virtual-list';
import { formatUrl } from '../../format';
import { Chips } from '../chips';
import { inWorker } from '../in-worker';
import { formatPercent } from '../percent';
import { linkToPage, route, setParams } from '../route';
import { titleOf } from '../title-of';
import { useLoaded } from '../use-loaded';
import { revisionOf } from '../use-runs';

const KINDS: Record<ChangeKind, { label: string; none: string }> = {
  changed: { label: 'Changed', none: 'No page changed' },
  added: { label: 'Added', none: 'No page was added' },
  removed: { label: 'Removed', none: 'No page was removed' },
  unknown: { label: 'Not compared', none: 'Every page was compared' },
  same: { label: 'Unchanged', none: 'No page stayed the same' },
};
const KIND_NAMES = Object.keys(KINDS) as ChangeKind[];

/** Why a page is in one run only: as said of the newer run's page, and of the older's. */
const ABSENCES: Record<Absence, [ofNewer: string, ofOlder: string]> = {
  gone: ['Was not found before', 'Now not found'],
  redirects: ['Was a redirect', 'Now redirects'],
  unlinked: ['Newly linked', 'No longer linked'],
  unknown: ['Not in the older run', 'Not in the newer run'],
};

/** Kept so that Back from a page does not compare everything again. */
let last: { revision: string; comparison: Comparison } | undefined;

function remarkOn({ absence, percent, isUnreadable }: PageChange, isOfNewer: boolean): string {
  if (absence) return ABSENCES[absence][isOfNewer ? 0 : 1];
  if (isUnreadable) return 'Unreadable';
  return percent === undefined ? 'File changed' : formatPercent(percent);
}

function ChangeRow({ change, newer }: { change: PageChange; newer: Run }): VNode {
  const { key, url, capture, against, percent } = change;
  const view = { capture: capture.id, against, tab: against && percent !== 0 ? 'changes' : '' };
  return (
    <a class="list-row" href={linkToPage({ runId: capture.runId, key }, view)}>
      <span class="lines">
        <strong class="truncate">{titleOf(change)}</strong>
        <span class="truncate muted small">{formatUrl(url)}</span>
      </span>
      {!!percent && (
        <span class="share wide-only">
          <span style={{ width: `${percent}%` }} />
        </span>
      )}
      <span class="figure">{remarkOn(change, capture.runId === newer.id)}</span>
    </a>
  );
}

export function RunChanges({ older, newer }: { older: Run; newer: Run }): VNode {
  const [progress, setProgress] = useState({ done: 0, total: 0 });
  const runs = [older, newer];
  // A run that is still going is compared as it stands, and once more when it ends.
  const inputs = runs.map((run) => (hasEnded(run.status) ? revisionOf(run) : run.id));
  const { value: comparison, error } = useLoaded(async (signal) => {
    const revision = runs.map(revisionOf).join();
    if (last?.revision !== revision) {
      const ids = { older: older.id, newer: newer.id };
      last = { revision, comparison: await inWorker('compare', ids, setProgress, signal) };
    }
    return last.comparison;
  }, inputs);
  if (error) return <ErrorBanner error={`The runs could not be compared. ${error}`} />;
  if (!comparison) {
    return (
      <div class="card stack tight">
        Comparing pages…
        <Progress label="Comparing pages" value={progress.done} total={progress.total} />
      </div>
    );
  }

  const kind =
    KIND_NAMES.find((name) => name === route.value.params.get('show')) ??
    KIND_NAMES.find((name) => comparison[name].length) ??
    'changed';
  const chips = KIND_NAMES.map((id) => ({
    id,
    label: KINDS[id].label,
    count: comparison[id].length,
  }));
  return (
    <>
      <Chips label="Show" chips={chips} selected={kind} onSelect={(show) => setParams({ show })} />
      {kind === 'unknown' && comparison.unknown.length > 0 && (
        <Banner>
          One of the runs did not get these pages: it stopped early, skipped them or had no answer.
          They may well be there, so they count as neither added nor removed.
        </Banner>
      )}
      <div class="sheet run-changes" key={kind}>
        {comparison[kind].length ? (
          <VirtualList
            label={`${KINDS[kind].label} pages`}
            items={comparison[kind]}
            rowHeight={60}
            maxHeight="var(--list-height)"
          >
            {(change) => <ChangeRow change={change} newer={newer} />}
          </VirtualList>
        ) : (
          <EmptyState icon={Equal} title={KINDS[kind].none} />
        )}
      </div>
    </>
  );
}
