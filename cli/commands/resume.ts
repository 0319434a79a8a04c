import { checkForWorkers } from '../../lib/fleet/refusals';
import { InputError } from '../../lib/protocol/input-error';
import { hasEnded } from '../../lib/run/status';
import { parseSettings } from '../../lib/settings/parse';
import type { Run } from '../../lib/store/records';
import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { readCredentials } from '../credentials';
import { Failure } from '../failure';
import { asCoordinator } from '../fleet/coordinator';
import { type FleetOptions, fleetToResume, roleIn } from '../fleet/options';
import { checkTargets, defaultTargets } from '../output/targets';
import { isUnfinished, runWithId } from '../pick-run';
import { type Ending, seeThrough } from '../see-through';
import { type GivenSettings, givenSettings } from '../setting-flags';
import { waitForSignIn } from '../sign-in';

export interface ResumeOptions extends GivenSettings, FleetOptions {
  out?: string[];
  signIn?: boolean;
  cookies?: string;
}

function runToResume(runs: Run[], id: string | undefined, settings: GivenSettings): Run {
  const run = id === undefined ? runs.find(isUnfinished) : runWithId(runs, id);
  if (!run) throw new Failure('This profile has no unfinished run.');
  if (!isUnfinished(run)) throw new Failure(`Run ${run.id} has nothing left to do.`);
  const { maxPages } = parseSettings({ ...run.settings, ...settings });
  if (hasEnded(run.status) && run.counts.captured >= maxPages) {
    throw new InputError(
      `Run ${run.id} is at its page limit. Give a --max-pages above ${run.counts.captured}.`,
    );
  }
  return run;
}

export function resume(
  context: Context,
  id: string | undefined,
  options: ResumeOptions,
): Promise<Ending> {
  const settings = givenSettings(options);
  parseSettings(settings);
  const asked = options.out && checkTargets(options.out);
  const giveCredentials = readCredentials(context, options.cookies);

  return withBrowser(context, { visible: options.signIn }, async ({ bridge, isAttended }) => {
    const run = runToResume(await bridge.send('run.list'), id, settings);
    const targets = asked ?? defaultTargets(run.urls[0]);
    const fleet = fleetToResume(run, options);
    if (fleet) checkForWorkers({ settings: parseSettings({ ...run.settings, ...settings }) });
    const credentials = await giveCredentials(bridge);
    if (options.signIn)
      await waitForSignIn(context, bridge, await bridge.send('run.openingUrl', { runId: run.id }));
    return asCoordinator(fleet, context.terminal, async (coordinate) => {
      const resumed = await bridge.send('run.resume', {
        runId: run.id,
        settings,
        unattended: !isAttended || !!fleet,
        fleet: fleet && roleIn(fleet),
        ...credentials,
      });
      return seeThrough(context, bridge, resumed, targets, coordinate);
    });
  });
}
