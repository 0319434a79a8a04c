import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { InputError } from '../../lib/protocol/input-error';
import { canMove } from '../../lib/run/status';
import { problemWith } from '../../lib/settings/parse';
import { SETTINGS } from '../../lib/settings/table';
import type { Notice, Run } from '../../lib/store/records';
import { formatCount } from '../../lib/text/amounts';
import { showTab } from '../browser-tabs';
import { Banner } from '../controls/banner';
import { Button } from '../controls/button';
import type { Tone } from '../controls/tone';
import { type Action, useAction } from '../use-action';
import { resume } from './resume';

const TONES: Record<Notice['kind'], Tone> = {
  'page-limit': 'warning',
  'sign-in': 'warning',
  prompt: 'warning',
  interrupted: 'warning',
  storage: 'danger',
  error: 'danger',
  hint: 'neutral',
};

function RaiseLimit({ run, action }: { run: Run; action: Action }): VNode {
  const { captured, queued } = run.counts;
  const suggested = Math.min(SETTINGS.maxPages.max, Math.max(2 * captured, captured + queued));
  const [limit, setLimit] = useState(String(suggested));
  async function raise(): Promise<void> {
    const problem =
      problemWith('maxPages', limit) ??
      (Number(limit) <= captured && `must be over ${formatCount(captured)}`);
    if (problem) throw new InputError(`The new limit ${problem}.`);
    await resume(run, { maxPages: limit });
  }
  return (
    <form
      class="row wrap raise-limit"
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(raise);
      }}
    >
      <input
        type="number"
        aria-label="New page limit"
        value={limit}
        onInput={(e) => setLimit(e.currentTarget.value)}
      />
      <Button type="submit" size="small" busy={action.busy}>
        Raise and resume
      </Button>
    </form>
  );
}

function NoticeBanner({ run, notice }: { run: Run; notice: Notice }): VNode {
  const action = useAction();
  const { kind, tabId, text } = notice;
  const actions = [
    tabId !== undefined && run.status !== 'paused' && (
      <Button key="tab" size="small" onClick={() => action.run(() => showTab(tabId))}>
        Go to the tab
      </Button>
    ),
    kind === 'sign-in' && run.status === 'needs-you' && (
      <Button key="resume" size="small" onClick={() => action.run(() => resume(run))}>
        I have signed in
      </Button>
    ),
    kind === 'page-limit' && canMove(run.status, 'waiting') && (
      <RaiseLimit key="limit" run={run} action={action} />
    ),
  ].filter(Boolean);
  return (
    <Banner tone={TONES[kind]} actions={actions.length > 0 && actions}>
      <p>{text}</p>
      {action.error && <p class="problem">{action.error}</p>}
    </Banner>
  );
}

/** What the user should know about a run, each with the way to act on it. */
export function Notices({ run }: { run: Run }): VNode {
  return (
    <>
      {run.notices.map((notice) => (
        <NoticeBanner key={`${notice.tabId} ${notice.text}`} run={run} notice={notice} />
      ))}
    </>
  );
}
