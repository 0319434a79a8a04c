import { checkForWorkers } from '../../lib/fleet/refusals';
import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { readCredentials } from '../credentials';
import { asCoordinator } from '../fleet/coordinator';
import { type FleetOptions, fleetToCoordinate, roleIn } from '../fleet/options';
import { checkTargets, defaultTargets } from '../output/targets';
import { type PlanOptions, readPlan } from '../read-plan';
import { type Ending, seeThrough } from '../see-through';
import { waitForSignIn } from '../sign-in';

export interface CrawlOptions extends PlanOptions, FleetOptions {
  out?: string[];
  signIn?: boolean;
  cookies?: string;
}

export function crawl(context: Context, given: string[], options: CrawlOptions): Promise<Ending> {
  const { name, urls, manual, settings, formats } = readPlan(given, options, (text) =>
    context.terminal.alert(text),
  );
  const targets = options.out
    ? checkTargets(options.out, [options.csv, options.workflow, options.cookies])
    : defaultTargets(urls[0], formats);

  const fleet = fleetToCoordinate(options);
  if (fleet) checkForWorkers({ urls, manual, settings });
  const needs = { visible: options.signIn || manual, proxy: options.signIn ? settings.proxy : '' };
  const giveCredentials = readCredentials(context, options.cookies);

  return asCoordinator(fleet, context.terminal, (coordinate) =>
    withBrowser(context, needs, async ({ bridge, isAttended }) => {
      const credentials = await giveCredentials(bridge);
      const tabId = options.signIn ? await waitForSignIn(context, bridge, urls[0]) : undefined;
      const run = await bridge.send('run.start', {
        name,
        urls,
        manual,
        settings,
        tabId,
        unattended: !isAttended || !!fleet,
        fleet: fleet && roleIn(fleet),
        ...credentials,
      });
      return seeThrough(context, bridge, run, targets, coordinate);
    }),
  );
}
