import { CircleDot, Globe, Waypoints } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Tabs } from 'webextension-polyfill';
import { send } from '../../lib/protocol/transport';
import { SETTINGS } from '../../lib/settings/table';
import { canCapture, planForTab } from '../../lib/toolbar/tab-plan';
import { changedSettings } from '../../lib/workflow/plan';
import { risksOf } from '../../lib/workflow/risks';
import { readDraft } from '../../lib/workflow/store';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { EmptyState } from '../controls/empty-state';
import { db } from '../database';
import { agreeTo } from '../plan/agree';
import { useAction } from '../use-action';
import { useLive } from '../use-live';

/** The current site, and the two ways to capture it. */
export function StartHere({ tab: { id, url, title } }: { tab: Tabs.Tab }): VNode {
  const action = useAction();
  const changed = useLive(async () => changedSettings((await readDraft(db)).settings), []) ?? [];
  if (!canCapture(url)) {
    return (
      <section class="card hanging" aria-label="This tab">
        <EmptyState icon={Globe} title="Open a site to capture it">
          The browser’s own pages and local files cannot be captured. The side panel takes a list of
          URLs.
        </EmptyState>
      </section>
    );
  }

  const start = (manual: boolean) => () =>
    action.run(async () => {
      const plan = planForTab(await readDraft(db), url, manual);
      if (await agreeTo(risksOf(plan)))
        await send('run.start', { ...plan, tabId: manual ? id : undefined });
    });

  return (
    <section class="card stack" aria-label="This tab">
      <div>
        <h2 class="truncate">{new URL(url).host}</h2>
        <p class="muted small truncate">{title}</p>
      </div>
      <div class="choices">
        <Button
          variant="primary"
          size="large"
          icon={CircleDot}
          aria-describedby="record-help"
          busy={action.busy}
          onClick={start(true)}
        >
          Start capture
        </Button>
        <p id="record-help">Records this tab while you browse</p>
        <Button
          size="large"
          icon={Waypoints}
          aria-describedby="crawl-help"
          busy={action.busy}
          onClick={start(false)}
        >
          Crawl this site
        </Button>
        <p id="crawl-help">Follows its links in background tabs</p>
      </div>
      {changed.length > 0 && (
        <p class="muted small">
          Changed in the side panel: {changed.map((name) => SETTINGS[name].label).join(', ')}.
        </p>
      )}
      <ErrorBanner error={action.error} />
    </section>
  );
}
