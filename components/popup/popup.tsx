import { PanelRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser, { type Tabs } from 'webextension-polyfill';
import { platform } from '#platform/page';
import { currentRuns, isUnderWay } from '../../lib/store/current-run';
import { AppHeader } from '../app-header';
import { Button } from '../controls/button';
import { db } from '../database';
import { FirstUse } from '../first-use';
import { Notices } from '../run/notices';
import { OtherRuns } from '../run/other-runs';
import { RunControls } from '../run/run-controls';
import { RunHeading } from '../run/run-heading';
import { RunProgress } from '../run/run-progress';
import { RunResult } from '../run/run-result';
import { useLive } from '../use-live';
import { StartHere } from './start-here';
import { TabState } from './tab-state';

function useActiveTab(): Tabs.Tab | undefined {
  const [tab, setTab] = useState<Tabs.Tab>();
  useEffect(() => {
    const read = async () =>
      setTab((await browser.tabs.query({ active: true, currentWindow: true }))[0]);
    const onUpdated = (_id: number, _change: unknown, { active }: Tabs.Tab) => active && read();
    void read();
    browser.tabs.onUpdated.addListener(onUpdated);
    return () => browser.tabs.onUpdated.removeListener(onUpdated);
  }, []);
  return tab;
}

function Content({ tab }: { tab: Tabs.Tab }): VNode | null {
  const runs = useLive(() => currentRuns(db), []);
  if (!runs) return null;
  const [run, ...others] = runs;
  const isBusy = !!run && isUnderWay(run);
  return (
    <>
      {!isBusy && <StartHere tab={tab} />}
      {run && run.status !== 'cancelled' && (
        <section key={run.id} class="card stack" aria-label="Current run">
          <RunHeading run={run} />
          <Notices run={run} />
          <RunProgress run={run} />
          {run.manual && run.status === 'running' && <TabState run={run} tab={tab} />}
          <RunControls run={run} brief />
          {run.endedAt && <RunResult run={run} />}
        </section>
      )}
      <OtherRuns runs={others} />
    </>
  );
}

export function Popup(): VNode {
  const tab = useActiveTab();
  async function openPanel(): Promise<void> {
    await platform.openSidePanel(tab?.windowId ?? browser.windows.WINDOW_ID_CURRENT);
    window.close();
  }
  return (
    <div class="stack popup">
      <AppHeader>
        <Button variant="quiet" size="small" icon={PanelRight} onClick={openPanel}>
          Side panel
        </Button>
      </AppHeader>
      <main class="stack">
        <FirstUse>{tab && <Content tab={tab} />}</FirstUse>
      </main>
    </div>
  );
}
