import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { send } from '../../lib/protocol/transport';
import type { ExportJob } from '../../lib/store/records';
import { formatSize } from '../../lib/text/amounts';
import { readDraft } from '../../lib/workflow/store';
import { Banner, ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { Progress } from '../controls/progress';
import { db } from '../database';
import { type Action, useAction } from '../use-action';
import { useLive } from '../use-live';

/** To the workflow's target as it is now, since a wrong one is mended there. */
async function repeatDelivery({ id, runId, upload }: ExportJob): Promise<void> {
  const { workflowId } = (await db.runs.get(runId)) ?? {};
  const plan = workflowId ? await db.workflows.get(workflowId) : await readDraft(db);
  const mended = upload && plan?.upload?.id === upload.id ? plan.upload : undefined;
  await send('export.upload', { jobId: id, upload: mended });
}

function UnderWay({ job }: { job: ExportJob }): VNode {
  const action = useAction();
  const doing = `${job.state === 'writing' ? 'Writing' : 'Uploading'} ${job.format.toUpperCase()}`;
  const cancel = () => action.run(() => send('export.cancel', { jobId: job.id }));
  return (
    <div class="row">
      <div class="stack tight grow">
        <span class="small">{doing}…</span>
        <Progress label={doing} value={job.done} total={job.total} />
        <ErrorBanner error={action.error} />
      </div>
      <Button variant="quiet" icon={X} label="Cancel export" onClick={cancel} />
    </div>
  );
}

function SavedFiles({ job: { files, state, upload, problems } }: { job: ExportJob }): VNode {
  const uploaded = state === 'done' && upload && ` and uploaded it to ${upload.bucket}`;
  return (
    <>
      {files
        .filter(({ saved }) => saved)
        .map(({ name, size }) => (
          <p key={name}>
            Saved <strong>{name}</strong> ({formatSize(size)}){uploaded}
          </p>
        ))}
      {!!problems?.length && <p>Some records could not be read and are left out. {problems[0]}</p>}
    </>
  );
}

function DismissButton({ jobs, action }: { jobs: ExportJob[]; action: Action }): VNode {
  const discard = () => Promise.all(jobs.map(({ id }) => send('export.discard', { jobId: id })));
  return (
    <Button size="small" variant="quiet" onClick={() => action.run(discard)}>
      Dismiss
    </Button>
  );
}

function Failed({ job }: { job: ExportJob }): VNode {
  const action = useAction();
  const actions = (
    <>
      {job.written && (
        <Button size="small" onClick={() => action.run(() => repeatDelivery(job))}>
          Try again
        </Button>
      )}
      <DismissButton jobs={[job]} action={action} />
    </>
  );
  return (
    <Banner tone="danger" actions={actions}>
      <p>{`${job.format.toUpperCase()} export failed: ${job.error}`}</p>
      <SavedFiles job={job} />
      {action.error && <p class="problem">{action.error}</p>}
    </Banner>
  );
}

/** Names the latest export of each format. */
function Done({ jobs }: { jobs: ExportJob[] }): VNode {
  const action = useAction();
  const latest = [...new Map(jobs.map((job) => [job.format, job])).values()];
  const actions = (
    <>
      <Button size="small" onClick={() => browser.downloads.showDefaultFolder()}>
        Open Downloads
      </Button>
      <DismissButton jobs={jobs} action={action} />
    </>
  );
  return (
    <Banner
      tone={latest.some((job) => job.problems?.length) ? 'warning' : 'good'}
      actions={actions}
    >
      {latest.map((job) => (
        <SavedFiles key={job.id} job={job} />
      ))}
      {action.error && <p class="problem">{action.error}</p>}
    </Banner>
  );
}

/** A run's exports that are under way, have failed or were saved. */
export function ExportJobs({ runId }: { runId: string }): VNode | null {
  const jobs = useLive(() => db.exportJobs.where({ runId }).sortBy('createdAt'), [runId]) ?? [];
  const done = jobs.filter(({ state, delivery }) => state === 'done' && delivery === 'download');
  const open = jobs.filter(({ state }) => state !== 'done' && state !== 'cancelled');
  if (done.length + open.length === 0) return null;
  return (
    <div class="stack">
      {done.length > 0 && <Done jobs={done} />}
      {open.map((job) => {
        const View = job.state === 'failed' ? Failed : UnderWay;
        return <View key={job.id} job={job} />;
      })}
    </div>
  );
}
