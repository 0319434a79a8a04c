import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { send } from '../../lib/protocol/transport';
import { risksOf } from '../../lib/workflow/risks';
import type { SaveWorkflowRequest } from '../../lib/workflow/store';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { TextField } from '../controls/field';
import { Heading } from '../library/heading';
import { agreeTo } from '../plan/agree';
import { ManualSwitch } from '../plan/manual-switch';
import { SettingsForm } from '../plan/settings-form';
import { UrlList } from '../plan/url-list';
import { usePlanForm } from '../plan/use-plan-form';
import { useAction } from '../use-action';
import { ScheduleFields } from './schedule-fields';

interface WorkflowEditorProps {
  initial: SaveWorkflowRequest;
  onClose(): void;
}

export function WorkflowEditor({ initial, onClose }: WorkflowEditorProps): VNode {
  const form = usePlanForm(initial.plan);
  const [chosenSchedule, setSchedule] = useState(initial.schedule);
  const action = useAction([form.edits]);
  const first = useRef<HTMLElement>(null);
  useEffect(() => first.current?.querySelector('input')?.focus(), []);

  async function save(): Promise<void> {
    const finished = await form.finish();
    const schedule = finished.plan.manual ? undefined : chosenSchedule;
    // Nobody is asked when a scheduled run starts, so this is the moment.
    if (schedule && !(await agreeTo(risksOf(finished.plan)))) return;
    await send('workflow.save', { ...finished, id: initial.id, schedule });
    onClose();
  }

  return (
    <>
      <div class="stack editor-bar">
        <Heading
          title={initial.id ? 'Edit workflow' : 'New workflow'}
          actions={
            <>
              <Button onClick={onClose}>Cancel</Button>
              <Button variant="primary" busy={action.busy} onClick={() => action.run(save)}>
                Save workflow
              </Button>
            </>
          }
        />
        <ErrorBanner error={action.error} />
      </div>
      <div class="editor-columns">
        <section ref={first} class="card stack" aria-label="What to capture">
          <TextField
            label="Name"
            placeholder="The first URL’s host"
            value={form.plan.name}
            onInput={(name) => form.change({ name })}
          />
          <UrlList form={form} />
          <ManualSwitch form={form} />
          {!form.plan.manual && <ScheduleFields schedule={chosenSchedule} onChange={setSchedule} />}
        </section>
        <SettingsForm form={form} />
      </div>
    </>
  );
}
