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
import { useAction } from '../use-action';
import { useLive } from '../use-live';

/** To the workflow's target as it is now, since a wrong one is mended there. */
async function repeatDelivery({ id, runId, upload }: ExportJob): Promise<void> {
  const { workflowId } = (await db.runs.get(runId)) ?? {};
  const plan = workflowId ? await db.workflows.get(workflowId) : await readDraft(db);
  const mended = upload && plan?.upload?.id === upload.id ? plan.upload : undefined;
  await send('export.upload', { jobId: id, upload: mended });
}

function Job({ job }: { job: ExportJob }): VNode {
  const action = useAction();
  const format = job.format.toUpperCase();
  const order = (command: 'export.cancel' | 'export.discard') => () =>
    action.run(() => send(command, { jobId: job.id }));

  if (job.state === 'writing' || job.state === 'uploading') {
    const doing = `${job.state === 'writing' ? 'Writing' : 'Uploading'} ${format}`;
    return (
      <div class="row">
        <div class="stack tight grow">
          <span class="small">{doing}…</span>
          <Progress label={doing} value={job.done} total={job.total} />
          <ErrorBanner error={action.error} />
        </div>
        <Button variant="quiet" icon={X} label="Cancel export" onClick={order('export.cancel')} />
      </div>
    );
  }

  const failed = job.state === 'failed';
  return (
    <Banner
      tone={failed ? 'danger' : job.problems?.length ? 'warning' : 'good'}
      actions={
        <>
          {failed && job.written && (
            <Button size="small" onClick={() => action.run(() => repeatDelivery(job))}>
              Try again
            </Button>
          )}
          {!failed && (
            <Button size="small" onClick={() => browser.downloads.showDefaultFolder()}>
              Open Downloads
            </Button>
          )}
          <Button size="small" variant="quiet" onClick={order('export.discard')}>
            Dismiss
          </Button>
        </>
      }
    >
      {failed && <p>{`${format} export failed: ${job.error}`}</p>}
      {job.files
        .filter(({ saved }) => saved)
        .map((file) => (
          <p key={file.name}>
            Saved <strong>{file.name}</strong> ({formatSize(file.size)})
          </p>
        ))}
      {!!job.problems?.length && (
        <p>Some records could not be read and are left out. {job.problems[0]}</p>
      )}
      {action.error && <p class="problem">{action.error}</p>}
    </Banner>
  );
}

/** A run's exports that are under way or failed, and the last that succeeded. */
export function ExportJobs({ runId }: { runId: string }): VNode | null {
  const jobs = useLive(() => db.exportJobs.where({ runId }).sortBy('createdAt'), [runId]) ?? [];
  const lastDone = jobs.findLast((job) => job.state === 'done' && job.delivery === 'download');
  const shown = jobs.filter(
    (job) => job === lastDone || (job.state !== 'done' && job.state !== 'cancelled'),
  );
  if (shown.length === 0) return null;
  return (
    <div class="stack">
      {shown.map((job) => (
        <Job key={job.id} job={job} />
      ))}
    </div>
  );
}
