import { STATUS_LABELS } from '../../lib/run/status';
import type { Run } from '../../lib/store/records';
import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { EXIT } from '../failure';
import type { Ending } from '../see-through';
import { withAllUrls } from '../start-urls';
import { runData } from '../terminal/summary';
import { columns } from '../terminal/text';

const HEADER = ['RUN', 'STARTED', 'STATUS', 'CAPTURED', 'FAILED', 'QUEUED', 'NAME'];

function rowOf(run: Run): string[] {
  const { captured, failed, queued } = run.counts;
  const started = new Date(run.createdAt).toLocaleString('sv').slice(0, -3);
  return [
    run.id,
    started,
    STATUS_LABELS[run.status],
    ...[captured, failed, queued].map(String),
    run.name,
  ];
}

export function listRuns(context: Context): Promise<Ending> {
  return withBrowser(context, {}, async ({ bridge }) => {
    const runs = await bridge.send('run.list');
    const lines = runs.length
      ? columns([HEADER, ...runs.map(rowOf)])
      : ['This profile has no runs yet.'];
    const whole = await Promise.all(runs.map((run) => withAllUrls(bridge, run)));
    context.terminal.result(whole.map(runData), lines);
    return { exitCode: EXIT.finished };
  });
}
