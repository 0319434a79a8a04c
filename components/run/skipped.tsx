import { CircleCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { explain, REASONS, type Reason } from '../../lib/crawl/reasons';
import { APPROVABLE } from '../../lib/library/guarded';
import { canMove } from '../../lib/run/status';
import { SETTINGS } from '../../lib/settings/table';
import type { Run } from '../../lib/store/records';
import { formatCount } from '../../lib/text/amounts';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { EmptyState } from '../controls/empty-state';
import { Fold } from '../controls/fold';
import { VirtualList } from '../controls/virtual-list';
import { formatUrl } from '../format';
import { useAction } from '../use-action';
import { useLive } from '../use-live';
import { approve, retry } from './entry-actions';
import { entriesWithReason, LIVE_ROWS } from './queries';
import { resume } from './resume';

interface Group {
  reason: Reason;
  count: number;
}

async function groupsOf(runId: string): Promise<Group[]> {
  // Those that wait for a decision come first.
  const reasons = [...new Set([...APPROVABLE, ...(Object.keys(REASONS) as Reason[])])];
  const counts = await Promise.all(
    reasons.map((reason) => entriesWithReason(runId, reason).count()),
  );
  return reasons.flatMap((reason, i) => (counts[i] ? { reason, count: counts[i] } : []));
}

function GroupEntries({ run, reason, count }: Group & { run: Run }): VNode {
  const [shown, setShown] = useState(LIVE_ROWS);
  const query = () => entriesWithReason(run.id, reason).limit(shown).toArray();
  const entries = useLive(query, [run.id, reason, shown], { keepStale: true }) ?? [];
  const action = useAction();
  const rowId = useId();
  const isApprovable = APPROVABLE.includes(reason);
  const { setting } = explain(reason);
  const retryAll = async () => retry(run.id, await entriesWithReason(run.id, reason).toArray());
  return (
    <>
      {setting && (
        <p class="muted small">
          The setting <strong>{SETTINGS[setting].label}</strong> changes this.
        </p>
      )}
      <VirtualList
        label={explain(reason).text}
        items={entries}
        rowHeight={isApprovable ? 58 : 42}
        maxHeight="189px"
      >
        {(entry, index) => (
          // Keyed, so that a press meant for one command cannot land on the next as rows shift.
          <div key={entry.key} class="row small">
            <div id={`${rowId}-${index}`} class="grow" title={entry.url}>
              <p
                class={isApprovable ? 'two-lines' : 'truncate'}
              >{`${entry.post ? 'POST ' : ''}${formatUrl(entry.url, run.urls[0])}`}</p>
              <p class="truncate muted">
                {entry.detail ??
                  (entry.foundOn && `Found on ${formatUrl(entry.foundOn, run.urls[0])}`)}
              </p>
            </div>
            {isApprovable && (
              <Button
                size="small"
                title="Visit it after all, signed in as you"
                aria-describedby={`${rowId}-${index}`}
                onClick={({ detail: clicks }) => clicks < 2 && action.run(() => approve(entry))}
              >
                Approve
              </Button>
            )}
          </div>
        )}
      </VirtualList>
      <div class="row wrap">
        {count > shown && (
          <Button size="small" onClick={() => setShown(shown * 5)}>
            Show more
          </Button>
        )}
        {reason === 'stopped' && canMove(run.status, 'waiting') && (
          <Button size="small" busy={action.busy} onClick={() => action.run(() => resume(run))}>
            Capture the rest
          </Button>
        )}
        {entries[0]?.outcome === 'failed' && (
          <Button size="small" busy={action.busy} onClick={() => action.run(retryAll)}>
            Try again
          </Button>
        )}
      </div>
      <ErrorBanner error={action.error} />
    </>
  );
}

/** What was not captured, by reason, with the setting that would change it. */
export function Skipped({ run }: { run: Run }): VNode | null {
  const groups = useLive(() => groupsOf(run.id), [run.id]);
  if (!groups) return null;
  if (groups.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing was missed">
        Whatever is skipped or fails is listed here, with the reason.
      </EmptyState>
    );
  }
  return (
    <div class="stack tight skipped">
      {groups.map((group) => (
        <Fold
          key={group.reason}
          title={explain(group.reason).text}
          note={formatCount(group.count)}
          open={group.reason === 'command'}
        >
          <GroupEntries run={run} {...group} />
        </Fold>
      ))}
    </div>
  );
}
