import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { currentRuns } from '../../lib/store/current-run';
import { db } from '../database';
import { Notices } from '../run/notices';
import { OtherRuns } from '../run/other-runs';
import { RunControls } from '../run/run-controls';
import { RunHeading } from '../run/run-heading';
import { RunLists } from '../run/run-lists';
import { RunProgress } from '../run/run-progress';
import { RunResult } from '../run/run-result';
import { useLive } from '../use-live';

/** The run at work, or else the latest. It takes the focus when it is the one just started. */
export function RunCard({ startedId }: { startedId?: string }): VNode | null {
  const [run, ...others] = useLive(() => currentRuns(db), []) ?? [];
  const card = useRef<HTMLElement>(null);
  const isJustStarted = !!run && run.id === startedId;
  useEffect(() => {
    if (isJustStarted) card.current?.focus();
  }, [isJustStarted]);
  if (!run) return null;
  return (
    <>
      <section
        key={run.id}
        ref={card}
        class="card stack run-card"
        aria-label="Current run"
        tabIndex={-1}
      >
        <RunHeading run={run} />
        <Notices run={run} />
        {run.status !== 'cancelled' && (
          <>
            <RunProgress run={run} />
            <RunControls run={run} />
            <RunResult run={run} />
            <RunLists run={run} />
          </>
        )}
      </section>
      <OtherRuns runs={others} />
    </>
  );
}
