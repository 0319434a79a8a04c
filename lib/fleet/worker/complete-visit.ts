import { isOfPage } from '../../capture/keeper';
import { fetchMissing } from '../../capture/missing-resources';
import { fetchFor } from '../../crawl/own-requests';
import type { PageVisit } from '../../crawl/visit';
import type { RunContext } from '../../run/activity';

/**
 * Adds the resources that the tab did not deliver, which the coordinator has no sign-in to get.
 * `unavailable` remembers those that gave no answer.
 */
export async function completeVisit(
  context: RunContext,
  visit: PageVisit,
  unavailable: Set<string>,
): Promise<void> {
  const states = [visit, ...(visit.states ?? [])];
  const get = fetchFor(context, context.aborted);
  for (const state of states) state.exchanges = state.exchanges.filter(isOfPage);
  for (const state of states) {
    const loaded = states.flatMap(({ exchanges }) => exchanges);
    const fetched = await fetchMissing(state.reading.snapshot, loaded, {
      has: (url) =>
        !!state.unfinished?.includes(url) || unavailable.has(url) || context.keeper.isStored(url),
      async get(url, kind) {
        const hops = await get(url, kind).catch(() => []);
        if (hops.length === 0) unavailable.add(url);
        return hops;
      },
    });
    state.exchanges.push(...fetched.exchanges);
  }
}
