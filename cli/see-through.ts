import type { Run } from '../lib/store/records';
import type { Bridge } from './bridge';
import type { Context } from './context';
import { EXIT } from './failure';
import type { Coordinate } from './fleet/coordinator';
import { followRun } from './follow-run';
import { saveAll } from './output/save-all';
import type { Target } from './output/targets';
import { resumeCommand } from './resume-command';
import { withAllUrls } from './start-urls';
import { type Report, summaryData, summaryLines, whyNothing } from './terminal/summary';

export interface Ending {
  exitCode: number;
  /** The one line that says what went wrong. */
  error?: string;
}

/** What to do about a sign-in that stopped the run, if one did. */
function signInAdvice({ run, reasons, resume }: Report): string | undefined {
  if (run.status === 'paused' && run.notices.some(({ kind }) => kind === 'sign-in')) {
    if (run.fleet)
      return `A sign-in is needed. Start each worker with fresh --cookies, then: ${resume}`;
    return `A sign-in is needed. Go on with: ${resume} --sign-in (or --cookies FILE)`;
  }
  if (!run.counts.captured && reasons.some(({ reason }) => reason === 'proxy-sign-in')) {
    return 'The proxy refused the sign-in. Check --proxy-user and DRAGLINE_PROXY_PASSWORD.';
  }
  return undefined;
}

function endingOf(report: Report, wasInterrupted: boolean, exportError?: string): Ending {
  const { run } = report;
  if (exportError) return { exitCode: EXIT.failed, error: exportError };
  const advice = signInAdvice(report);
  if (advice) return { exitCode: EXIT.signInNeeded, error: advice };
  if (wasInterrupted && run.status === 'paused') return { exitCode: EXIT.interrupted };
  if (run.status === 'cancelled') return { exitCode: EXIT.failed, error: 'The run was cancelled.' };
  if (!run.counts.captured) return { exitCode: EXIT.failed, error: whyNothing(report) };
  if (run.status === 'failed' || run.status === 'paused') {
    return {
      exitCode: EXIT.failed,
      error: `The run did not finish. ${run.notices.at(-1)?.text ?? ''}`.trim(),
    };
  }
  return { exitCode: EXIT.finished };
}

/** Follows a run that has just been started or resumed, exports it and sums it up. */
export async function seeThrough(
  { options, terminal, interrupt }: Context,
  bridge: Bridge,
  started: Run,
  targets: Target[],
  coordinate: Coordinate,
): Promise<Ending> {
  const startedAt = performance.now();
  const run = await coordinate(bridge, started.id, () =>
    followRun(bridge, terminal, started, interrupt),
  );
  // An empty export would replace a good file from an earlier day.
  const hasPages = run.counts.captured > 0 && run.status !== 'cancelled';
  const [reasons, { files, error }] = await Promise.all([
    bridge.call('tallyReasons', run.id),
    saveAll(
      bridge,
      terminal,
      { runId: run.id, layout: run.settings.layout },
      hasPages ? targets : [],
    ),
  ]);
  const report: Report = {
    run: await withAllUrls(bridge, run),
    reasons,
    files,
    elapsedMs: performance.now() - startedAt,
    resume: resumeCommand(run, options),
  };
  const ending = endingOf(report, interrupt.aborted, error);
  terminal.summary(
    { ...summaryData(report), ...ending },
    hasPages || !ending.error ? summaryLines(report) : [],
  );
  return ending;
}
