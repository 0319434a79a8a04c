import { CalendarClock, Ellipsis, Pencil, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { send } from '../../lib/protocol/transport';
import type { Run, Workflow } from '../../lib/store/records';
import { plural } from '../../lib/text/amounts';
import { workflowFileText } from '../../lib/workflow/file';
import { planOf } from '../../lib/workflow/plan';
import { risksOf } from '../../lib/workflow/risks';
import { PERIOD_LABELS } from '../../lib/workflow/schedule';
import { readWorkflow, type SaveWorkflowRequest } from '../../lib/workflow/store';
import { Banner, ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { confirm } from '../controls/confirm';
import { Fold } from '../controls/fold';
import { Menu } from '../controls/menu';
import { StatusPill } from '../controls/status-pill';
import { VirtualList } from '../controls/virtual-list';
import { db } from '../database';
import { formatAgo, formatTime, formatUrl } from '../format';
import { agreeTo } from '../plan/agree';
import { saveFile } from '../save-file';
import { useAction } from '../use-action';

interface WorkflowCardProps {
  workflow: Workflow;
  /** Newest first. */
  runs: Run[];
  onEdit(request: SaveWorkflowRequest): void;
}

function RunsOfWorkflow({ name, runs }: { name: string; runs: Run[] }): VNode {
  return (
    <VirtualList label={`Runs of ${name}`} items={runs} rowHeight={34} maxHeight="238px">
      {({ id, createdAt, counts, status }) => (
        <div class="row">
          <a class="truncate" href={`#/runs/${id}`}>
            {formatTime(createdAt)}
          </a>
          <span class="grow" />
          <span class="muted small wide-only">{plural(counts.captured, 'page')}</span>
          <StatusPill status={status} />
        </div>
      )}
    </VirtualList>
  );
}

export function WorkflowCard({ workflow, runs, onEdit }: WorkflowCardProps): VNode {
  const action = useAction();
  const { id, name, urls, manual, schedule } = workflow;
  const [last] = runs;

  async function run(): Promise<void> {
    if (!(await agreeTo(risksOf(workflow)))) return;
    location.hash = `/runs/${(await send('workflow.run', { id })).id}`;
  }

  async function edit(): Promise<void> {
    onEdit({ id, plan: planOf(await readWorkflow(db, id)), schedule });
  }

  async function duplicate(): Promise<void> {
    const original = await readWorkflow(db, id);
    const plan = { ...planOf(original), name: `${name} (copy)` };
    await send('workflow.save', { plan, proxyPassword: original.proxyPassword });
  }

  async function remove(): Promise<void> {
    const title = `Delete “${name}”?`;
    const text = 'Its URL list, settings and schedule go. Its runs stay in the library.';
    if (await confirm({ title, text, action: 'Delete the workflow', danger: true })) {
      await send('workflow.delete', { id });
    }
  }

  function saveToFile(): void {
    const text = workflowFileText({ plan: workflow, every: schedule?.every });
    saveFile(`${name}.dragline.json`, text);
  }

  const more = [
    {
      label: 'Duplicate',
      help: 'A copy, without the schedule',
      onSelect: () => action.run(duplicate),
    },
    { label: 'Save to a file', help: 'JSON, with no passwords or keys', onSelect: saveToFile },
    { label: 'Delete', onSelect: () => action.run(remove) },
  ];
  const others = urls.length > 1 ? ` and ${plural(urls.length - 1, 'more URL')}` : '';
  return (
    <article class="card stack workflow" aria-label={name}>
      <div class="row wrap">
        <div class="stack tight workflow-title">
          <div class="row">
            <h2 class="truncate" title={name}>
              {name}
            </h2>
            {last ? <StatusPill status={last.status} /> : <span class="tag">Never run</span>}
          </div>
          <p class="muted small truncate">
            {`${manual ? 'Manual capture' : 'Crawl'} of ${formatUrl(urls[0] ?? '')}${others}`}
          </p>
          {schedule && (
            <p class="row muted small">
              <CalendarClock aria-hidden />
              {PERIOD_LABELS[schedule.every]}, next on {formatTime(schedule.nextAt)}
            </p>
          )}
        </div>
        <div class="row">
          <Button icon={Play} busy={action.busy} onClick={() => action.run(run)}>
            {last ? 'Run again' : 'Run'}
          </Button>
          <Button icon={Pencil} onClick={() => action.run(edit)}>
            Edit
          </Button>
          <Menu iconOnly variant="quiet" icon={Ellipsis} label="More actions" items={more} />
        </div>
      </div>
      <ErrorBanner error={action.error} />
      {schedule?.problem && (
        <Banner tone="warning">The last scheduled run did not start. {schedule.problem}</Banner>
      )}
      {last && (
        <Fold title={plural(runs.length, 'run')} note={`Latest: ${formatAgo(last.createdAt)}`}>
          <RunsOfWorkflow name={name} runs={runs} />
        </Fold>
      )}
    </article>
  );
}
