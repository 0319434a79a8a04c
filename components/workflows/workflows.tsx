import { FileUp, Plus, Repeat } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { readWorkflowFile } from '../../lib/workflow/file';
import { EMPTY_PLAN } from '../../lib/workflow/plan';
import type { SaveWorkflowRequest } from '../../lib/workflow/store';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { EmptyState } from '../controls/empty-state';
import { FileButton } from '../controls/file-button';
import { db } from '../database';
import { FirstUse } from '../first-use';
import { Heading } from '../library/heading';
import { useAction } from '../use-action';
import { useLive } from '../use-live';
import { newSchedule } from './schedule-fields';
import { WorkflowCard } from './workflow-card';
import { WorkflowEditor } from './workflow-editor';

async function listWorkflows() {
  const [workflows, runs] = await Promise.all([
    db.workflows.toArray(),
    db.runs.orderBy('createdAt').toArray(),
  ]);
  const runsOf = Map.groupBy(runs.reverse(), (run) => run.workflowId);
  return workflows
    .sort((a, b) => a.name.localeCompare(b.name) || a.createdAt - b.createdAt)
    .map((workflow) => ({ workflow, runs: runsOf.get(workflow.id) ?? [] }));
}

function WorkflowList({ onEdit }: { onEdit(request: SaveWorkflowRequest): void }): VNode {
  const listed = useLive(listWorkflows, []);
  const action = useAction();

  // A file opens in the editor: nothing from it is saved or scheduled until it has been seen.
  async function load(file: File): Promise<void> {
    const { plan, every } = readWorkflowFile(await file.text());
    onEdit({ plan, schedule: every && newSchedule(every) });
  }

  return (
    <>
      <Heading
        title="Workflows"
        actions={
          <>
            <FileButton
              icon={FileUp}
              accept=".json,application/json"
              onFile={(file) => action.run(() => load(file))}
            >
              Load from a file
            </FileButton>
            <Button variant="primary" icon={Plus} onClick={() => onEdit({ plan: EMPTY_PLAN })}>
              New workflow
            </Button>
          </>
        }
      />
      <ErrorBanner error={action.error} />
      {listed?.length === 0 && (
        <div class="card hanging">
          <EmptyState icon={Repeat} title="No workflows yet">
            A workflow keeps a URL list with its settings, to run again or on a schedule.
          </EmptyState>
        </div>
      )}
      {listed?.map((item) => (
        <WorkflowCard key={item.workflow.id} {...item} onEdit={onEdit} />
      ))}
    </>
  );
}

export function Workflows(): VNode {
  const [editing, setEditing] = useState<SaveWorkflowRequest>();
  return (
    <div class="stack workflows">
      <FirstUse>
        {editing ? (
          <WorkflowEditor initial={editing} onClose={() => setEditing(undefined)} />
        ) : (
          <WorkflowList onEdit={setEditing} />
        )}
      </FirstUse>
    </div>
  );
}
