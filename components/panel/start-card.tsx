import { BookmarkPlus, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { redactUrl } from '../../lib/capture/redact/url';
import { send } from '../../lib/protocol/transport';
import { currentRuns, isUnderWay } from '../../lib/store/current-run';
import { risksOf } from '../../lib/workflow/risks';
import { openLibrary } from '../browser-tabs';
import { Banner, ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { db } from '../database';
import { agreeTo } from '../plan/agree';
import { ManualSwitch } from '../plan/manual-switch';
import { UrlList } from '../plan/url-list';
import type { PlanForm } from '../plan/use-plan-form';
import { useAction } from '../use-action';
import { useLive } from '../use-live';

interface StartCardProps {
  form: PlanForm;
  onStarted(runId: string): void;
}

export function StartCard({ form, onStarted }: StartCardProps): VNode {
  const action = useAction([form.edits]);
  const [saved, setSaved] = useState<string>();
  const [run] = useLive(() => currentRuns(db), []) ?? [];
  const isBusy = !!run && isUnderWay(run);

  async function start(): Promise<void> {
    setSaved(undefined);
    const { plan, proxyPassword } = await form.finish();
    if (!(await agreeTo(risksOf(plan)))) return;
    onStarted((await send('run.start', { ...plan, proxyPassword })).id);
  }

  async function save(): Promise<void> {
    setSaved((await send('workflow.save', await form.finish())).name);
  }

  // Once this list has been run, its CSV is the run's: every URL, with its outcome.
  const { urls } = form.plan;
  const isOfThisList =
    !!run &&
    run.status !== 'cancelled' &&
    (urls.length === 0 ||
      (urls.length === (run.urlCount ?? run.urls.length) &&
        [0, run.urls.length - 1].every(
          (end) => redactUrl(urls.at(end) ?? '') === run.urls.at(end),
        )));
  const exportRun = isOfThisList
    ? () => send('export.start', { runId: run.id, format: 'csv', delivery: 'download' })
    : undefined;

  return (
    <section class="card stack" aria-label="New capture">
      <UrlList form={form} onExport={exportRun} />
      <ManualSwitch form={form} />
      <div class="row">
        <Button
          class="grow"
          size="large"
          variant={isBusy ? undefined : 'primary'}
          icon={Play}
          title={isBusy ? 'Waits until the current run has ended' : undefined}
          busy={action.busy}
          onClick={({ detail: clicks }) => clicks < 2 && action.run(start)}
        >
          Start capture
        </Button>
        <Button
          size="large"
          icon={BookmarkPlus}
          label="Save as a workflow"
          onClick={() => action.run(save)}
        />
      </div>
      <ErrorBanner error={action.error} />
      {saved && !action.error && (
        <Banner
          tone="good"
          actions={
            <Button size="small" onClick={() => openLibrary('/workflows')}>
              Open workflows
            </Button>
          }
        >
          Saved as the workflow <strong>{saved}</strong>.
        </Banner>
      )}
    </section>
  );
}
