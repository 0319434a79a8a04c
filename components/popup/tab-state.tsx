import type { VNode } from 'preact';
import type { Tabs } from 'webextension-polyfill';
import type { RecordedTabState } from '../../lib/protocol/messages';
import { send } from '../../lib/protocol/transport';
import type { Run } from '../../lib/store/records';
import { canCapture } from '../../lib/toolbar/tab-plan';
import { Banner } from '../controls/banner';
import { Button } from '../controls/button';
import type { Tone } from '../controls/tone';
import { useAction } from '../use-action';
import { usePolled } from '../use-polled';

const STATES: Record<RecordedTabState, { tone: Tone; text: string }> = {
  saved: { tone: 'good', text: 'This page is saved. Go on browsing.' },
  saving: { tone: 'accent', text: 'Saving this page…' },
  'not-recorded': { tone: 'neutral', text: 'This tab is not being recorded.' },
  'out-of-scope': { tone: 'warning', text: 'Not recording: this page is outside the scope.' },
  'at-limit': {
    tone: 'warning',
    text: 'This URL has reached its limit of versions, so changes are not kept.',
  },
};

/** One sentence that says whether to wait or go on browsing. */
export function TabState({
  run,
  tab: { id = -1, url },
}: {
  run: Run;
  tab: Tabs.Tab;
}): VNode | null {
  const action = useAction();
  const state = usePolled(() => send('record.tabState', { tabId: id }), 300, [id]);
  if (!state) return null;
  const domain = state === 'out-of-scope' && canCapture(url) && new URL(url).host;
  const offer = domain && (
    <Button
      size="small"
      class="long"
      onClick={() => action.run(() => send('record.includeDomain', { runId: run.id, domain }))}
    >
      Include {domain}
    </Button>
  );
  return (
    <Banner tone={STATES[state].tone} actions={offer}>
      {STATES[state].text}
      {action.error && <p class="problem">{action.error}</p>}
    </Banner>
  );
}
