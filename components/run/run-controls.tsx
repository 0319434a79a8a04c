import { Camera, Pause, Play, SkipForward, Square, Trash2, Waypoints } from 'lucide-preact';
import type { VNode } from 'preact';
import { send } from '../../lib/protocol/transport';
import { canMove, hasEnded } from '../../lib/run/status';
import type { Run } from '../../lib/store/records';
import { plural } from '../../lib/text/amounts';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { confirm } from '../controls/confirm';
import { useAction } from '../use-action';
import { resume } from './resume';

async function cancel(run: Run): Promise<void> {
  const agreed = await confirm({
    title: 'Cancel this run?',
    text: `It ends at once and its ${plural(run.counts.versions, 'capture')} will be deleted. To keep what it has captured, use Stop instead.`,
    action: 'Discard the run',
    danger: true,
  });
  if (agreed) await send('run.cancel', { runId: run.id });
}

type Order = `run.${'pause' | 'stop' | 'skipSite'}` | `record.${'captureNow' | 'goAutomatic'}`;

/** The controls that the run's status allows. `brief` leaves out those that are rarely wanted. */
export function RunControls({ run, brief }: { run: Run; brief?: boolean }): VNode | null {
  const action = useAction([run.status]);
  const { status } = run;
  if (hasEnded(status)) return null;
  const order = (command: Order) => () => action.run(() => send(command, { runId: run.id }));
  const isPaused = status === 'paused';
  const isAtWork = status === 'running' || status === 'needs-you';
  return (
    <>
      <div class="run-controls">
        {run.manual && status === 'running' && (
          <>
            <Button icon={Camera} onClick={order('record.captureNow')}>
              Capture now
            </Button>
            <Button
              icon={Waypoints}
              title="Crawl on from the pages recorded so far"
              onClick={order('record.goAutomatic')}
            >
              Go automatic
            </Button>
          </>
        )}
        <Button
          icon={isPaused ? Play : Pause}
          variant={isPaused ? 'primary' : undefined}
          busy={!isPaused && !canMove(status, 'paused')}
          onClick={isPaused ? () => action.run(() => resume(run)) : order('run.pause')}
        >
          {isPaused ? 'Resume' : 'Pause'}
        </Button>
        <Button
          icon={Square}
          variant={isPaused ? undefined : 'primary'}
          title="Finish the current pages and keep what is captured"
          busy={!canMove(status, 'stopping')}
          onClick={order('run.stop')}
        >
          Stop
        </Button>
        {!brief && (
          <>
            <Button
              icon={SkipForward}
              title="Move on to the next site of the list"
              busy={!isAtWork}
              onClick={order('run.skipSite')}
            >
              Skip site
            </Button>
            <Button variant="danger" icon={Trash2} onClick={() => action.run(() => cancel(run))}>
              Cancel all
            </Button>
          </>
        )}
      </div>
      <ErrorBanner error={action.error} />
    </>
  );
}
