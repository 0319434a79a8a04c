import { canMove, hasEnded, STATUS_LABELS } from '../lib/run/status';
import type { Run } from '../lib/store/records';
import { formatSize } from '../lib/text/amounts';
import type { Bridge } from './bridge';
import { Failure } from './failure';
import { poll } from './poll';
import type { Terminal } from './terminal/terminal';

function showProgress(terminal: Terminal, { status, counts, settings }: Run, rate: number): void {
  const { captured, queued, failed, bytes } = counts;
  const expected = Math.min(captured + queued, settings.maxPages);
  const parts = [`${captured} of ${expected} captured`, `${rate.toFixed(1)}/s`, formatSize(bytes)];
  if (failed) parts.push(`${failed} failed`);
  terminal.progress(captured, expected, `${STATUS_LABELS[status]}: ${parts.join(', ')}`);
}

/** Shows a run until it ends, or pauses with nobody there to resume it. `interrupt` pauses it. */
export function followRun(
  bridge: Bridge,
  terminal: Terminal,
  start: Run,
  interrupt: AbortSignal,
): Promise<Run> {
  const runId = start.id;
  const startedAt = performance.now();
  const told = new Set<string>();
  let isPausing = false;

  return poll(async () => {
    const run = await bridge.send('run.get', { runId });
    if (!run) throw new Failure('The run was deleted in the browser.');
    if (hasEnded(run.status)) return run;
    if (run.status === 'paused' && (run.unattended || interrupt.aborted)) {
      await bridge.send('run.settled', { runId });
      return bridge.send('run.get', { runId });
    }

    if (interrupt.aborted && !isPausing && canMove(run.status, 'paused')) {
      terminal.note('Pausing, then writing what there is. Press Ctrl-C again to quit at once.');
      // The run may have moved on since it was read; the next round sees where it stands.
      isPausing = await bridge.send('run.pause', { runId }).then(
        () => true,
        () => false,
      );
    }
    if (run.status === 'needs-you' || run.status === 'paused') {
      for (const { text } of run.notices) {
        if (!told.has(text)) terminal.alert(text);
        told.add(text);
      }
    }
    const seconds = (performance.now() - startedAt) / 1000;
    showProgress(terminal, run, (run.counts.captured - start.counts.captured) / seconds);
    return undefined;
  });
}
