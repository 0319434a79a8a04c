import { platform } from '#platform/background';
import { underWatchdog } from '../browser/background-life';
import { linkToPage } from '../browser/page-link';
import { secretVault } from '../browser/secret-vault';
import { isCrawlTab } from '../browser/tab-group';
import { userTabs } from '../browser/user-tabs';
import { Keeper } from '../capture/keeper';
import { holdConnection } from '../crawl/connection/hold';
import { Crawl } from '../crawl/crawl';
import { fetchFor } from '../crawl/own-requests';
import type { JobRunner } from '../export/job-runner';
import { deliverFormats } from '../export/run-delivery';
import { holdCrew } from '../fleet/coordinator/remote-crew';
import { Shift } from '../fleet/worker/shift';
import { cleanHistory } from '../history/cleaner';
import { Recording } from '../record/recording';
import type { Database } from '../store/database';
import type { Services } from './supervisor';

/** Joins the supervisor to the browser, the crawler and the exports. */
export function runServices(db: Database, jobs: JobRunner): Services {
  const { openTab, borrowTab, adoptTab, openConnection } = platform;
  const tabs = userTabs(adoptTab);
  return {
    openKeeper: (context) =>
      Keeper.open(
        db,
        context.run.id,
        secretVault(context.run.id),
        // A coordinator asks nothing of the site: what its workers did not get is missing.
        context.run.fleet ? async () => [] : fetchFor(context, context.aborted),
      ),
    createActivity(context) {
      const browser = { openTab, borrowTab, linkToPage };
      if (context.run.fleet?.role === 'worker') return new Shift(context, browser);
      return context.run.manual ? new Recording(context, tabs) : new Crawl(context, browser);
    },
    holds: [
      () => cleanHistory(isCrawlTab),
      (context) => holdConnection(context, openConnection),
      holdCrew,
    ],
    deliver: (run, options) => deliverFormats(jobs, run, options),
    keepAlive: underWatchdog,
    async discardBeside(runId) {
      await Promise.all([jobs.discardAllOf(runId), secretVault(runId).write([])]);
    },
  };
}
