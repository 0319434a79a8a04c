import type { FetchResource } from '../capture/keeper';
import type { RunContext } from '../run/activity';
import type { Settings } from '../settings/table';
import type { Site } from '../store/records';
import { Deadline } from './deadline';
import { fetchExchange } from './fetch/fetch-exchange';
import { createGuard } from './guard/guard';
import { isAsset } from './markup/written-urls';
import type { Verdict } from './reasons';
import { createScope, type Scope } from './scope';

type Context = Pick<RunContext, 'run' | 'sites'>;

/** A site and its run's settings are replaced when they change, and never altered. */
const scopes = new WeakMap<Site, { settings: Settings; scope: Scope }>();

function scopeOf(site: Site, settings: Settings): Scope {
  const known = scopes.get(site);
  if (known?.settings === settings) return known.scope;
  const scope = createScope(site, settings);
  scopes.set(site, { settings, scope });
  return scope;
}

/** Whether the extension's own request for `url` may carry the user's sign-in. */
export function mayCarryCredentials({ run, sites }: Context, url: string): boolean {
  const site = sites[run.site];
  return !!site && scopeOf(site, run.settings).hasHost(url);
}

/** Requests that no page made: a resource that a tab did not deliver, a sitemap. */
export function fetchFor(context: Context, signal: AbortSignal): FetchResource {
  const guard = createGuard(context.run.settings);
  return async (url, kind) => {
    // reset.css and delete.svg are no commands.
    const vetRedirect = (target: string): Verdict | undefined =>
      isAsset(target) ? undefined : guard({ url: target, source: 'redirect' });
    if (vetRedirect(url)) return [];
    const withCredentials = (target: string): boolean => mayCarryCredentials(context, target);
    const deadline = new Deadline(context.run.settings.timeout * 1000);
    // As in a crawl, a document has time for as long as it keeps coming.
    const onProgress = kind === 'document' ? () => deadline.renew() : undefined;
    return fetchExchange(
      { url, kind, withCredentials, vetRedirect, onProgress },
      AbortSignal.any([signal, deadline.passed]),
    ).finally(() => deadline.clear());
  };
}
