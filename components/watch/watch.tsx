import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { Notices } from '../run/notices';
import { RunControls } from '../run/run-controls';
import { RunLists } from '../run/run-lists';
import { RunProgress } from '../run/run-progress';
import { LiveExclusion } from './live-exclusion';
import { LiveTabs } from './live-tabs';

/** A run that has not ended: how it goes, and the ways to steer it. */
export function Watch({ run }: { run: Run }): VNode {
  return (
    <div class="stack watch">
      <Notices run={run} />
      <section class="card watch-summary" aria-label="Progress and controls">
        <RunProgress run={run} />
        <div class="stack">
          <RunControls run={run} />
        </div>
      </section>
      {!run.manual && <LiveTabs run={run} />}
      <div class="watch-columns">
        <section class="card" aria-label="Lists">
          <RunLists run={run} />
        </section>
        {!run.manual && <LiveExclusion run={run} />}
      </div>
    </div>
  );
}
