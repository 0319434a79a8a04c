import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { DraftPlan } from '../../lib/workflow/plan';
import { readDraft, writeDraft } from '../../lib/workflow/store';
import { AppHeader } from '../app-header';
import { db } from '../database';
import { FirstUse } from '../first-use';
import { HistoryOption } from '../plan/history-option';
import { SettingsForm } from '../plan/settings-form';
import { usePlanForm } from '../plan/use-plan-form';
import { useLive } from '../use-live';
import { RunCard } from './run-card';
import { StartCard } from './start-card';

function Workspace({ draft }: { draft: DraftPlan }): VNode {
  const form = usePlanForm(draft);
  const [startedId, setStartedId] = useState<string>();
  useEffect(() => {
    if (form.plan !== draft) void writeDraft(db, form.plan);
  }, [form.plan]);
  return (
    <>
      <StartCard form={form} onStarted={setStartedId} />
      <RunCard startedId={startedId} />
      <SettingsForm form={form} />
      <section class="card" aria-label="Browser history">
        <HistoryOption />
      </section>
    </>
  );
}

export function Panel(): VNode {
  // The form takes only the first: from then on it is what writes the draft.
  const draft = useLive(() => readDraft(db), []);
  return (
    <div class="stack side-panel">
      <AppHeader />
      <main class="stack">
        <FirstUse>{draft && <Workspace draft={draft} />}</FirstUse>
      </main>
    </div>
  );
}
