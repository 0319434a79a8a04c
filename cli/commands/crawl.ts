import { withBrowser } from '../browser/session';
import type { Context } from '../context';
import { checkTargets, defaultTargets } from '../output/targets';
import { type PlanOptions, readPlan } from '../read-plan';
import { type Ending, seeThrough } from '../see-through';
import { waitForSignIn } from '../sign-in';

export interface CrawlOptions extends PlanOptions {
  out?: string[];
  signIn?: boolean;
}

export function crawl(context: Context, given: string[], options: CrawlOptions): Promise<Ending> {
  const { name, urls, manual, settings, formats } = readPlan(given, options, (text) =>
    context.terminal.alert(text),
  );
  const targets = options.out
    ? checkTargets(options.out, [options.csv, options.workflow])
    : defaultTargets(urls[0], formats);

  const needs = { visible: options.signIn || manual, proxy: options.signIn ? settings.proxy : '' };

  return withBrowser(context, needs, async ({ bridge, isAttended }) => {
    const tabId = options.signIn ? await waitForSignIn(context, bridge, urls[0]) : undefined;
    const run = await bridge.send('run.start', {
      name,
      urls,
      manual,
      settings,
      tabId,
      unattended: !isAttended,
      proxyPassword: process.env.DRAGLINE_PROXY_PASSWORD,
    });
    return seeThrough(context, bridge, run, targets);
  });
}
