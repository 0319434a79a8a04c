import { parseSettings } from '../../lib/settings/parse';
import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { EXIT, Failure } from '../failure';
import { saveAll } from '../output/save-all';
import { checkTargets } from '../output/targets';
import { runWithId } from '../pick-run';
import type { Ending } from '../see-through';
import { withAllUrls } from '../start-urls';
import { fileLines, runData } from '../terminal/summary';

export interface ExportOptions {
  out: string[];
  layout?: string;
}

export function exportRun(
  context: Context,
  id: string | undefined,
  options: ExportOptions,
): Promise<Ending> {
  const { terminal, interrupt } = context;
  const asked =
    options.layout === undefined ? undefined : parseSettings({ layout: options.layout });
  const targets = checkTargets(options.out);
  // No run is under way, so Ctrl-C has nothing to wait for.
  interrupt.addEventListener('abort', () => process.exit(EXIT.interrupted));

  return withBrowser(context, {}, async ({ bridge }) => {
    const runs = await bridge.send('run.list');
    const run = id === undefined ? runs[0] : runWithId(runs, id);
    if (!run) throw new Failure('This profile has no run to export.');
    if (run.status === 'cancelled' || !run.counts.captured)
      throw new Failure(`Run ${run.id} holds no pages.`);

    const { layout } = asked ?? run.settings;
    const { files, error } = await saveAll(bridge, terminal, { runId: run.id, layout }, targets);
    const ending = { exitCode: error ? EXIT.failed : EXIT.finished, error };
    terminal.summary(
      { ...runData(await withAllUrls(bridge, run)), files, ...ending },
      fileLines(files),
    );
    return ending;
  });
}
