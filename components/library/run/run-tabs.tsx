import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { hasEnded } from '../../../lib/run/status';
import type { Run } from '../../../lib/store/records';
import { Tabs } from '../../controls/tabs';
import { Log } from '../../run/log';
import { Notices } from '../../run/notices';
import { Watch } from '../../watch/watch';
import { route, setParams } from '../route';
import { Pages } from './pages';

const WATCH = { id: 'watch', label: 'Watch' };
const PAGES = { id: 'pages', label: 'Pages' };
const LOG = { id: 'log', label: 'Log' };

/** Under an open page the list is only hidden, so Back finds its scroll, folders and selection. */
export function RunTabs({ run, isCovered }: { run: Run; isCovered: boolean }): VNode | null {
  const isOver = hasEnded(run.status);
  // An approval or a retry sets the run going again, and must not take the list away.
  const [firstTab] = useState(isOver ? PAGES : WATCH);
  const params = useRef<URLSearchParams>(undefined);
  if (!isCovered) params.current = route.value.params;
  if (!params.current) return null;

  const tabs = isOver ? [PAGES, LOG] : [WATCH, PAGES];
  const wanted = params.current.get('tab') ?? firstTab.id;
  const tab = tabs.find(({ id }) => id === wanted) ?? PAGES;
  return (
    <div class="stack run-tabs" hidden={isCovered}>
      {tab !== WATCH && <Notices run={run} />}
      <Tabs
        label="Views of the run"
        tabs={tabs}
        selected={tab.id}
        onSelect={(id) => setParams({ tab: id })}
      >
        {tab === WATCH && !isCovered && <Watch run={run} />}
        {tab === PAGES && <Pages run={run} params={params.current} />}
        {tab === LOG && (
          <div class="card stack">
            <Log run={run} />
          </div>
        )}
      </Tabs>
    </div>
  );
}
