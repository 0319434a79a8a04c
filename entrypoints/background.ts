import { defineBackground } from 'wxt/utils/define-background';
import { platform } from '#platform/background';
import { answerWatchdog, isFirstStart } from '../lib/browser/background-life';
import { withSiteAccess } from '../lib/browser/site-access';
import { closeLeftoverTabs } from '../lib/browser/tab-group';
import { versions } from '../lib/browser/versions';
import { exportHandlers, startJobs } from '../lib/export/jobs';
import { uploadHandlers } from '../lib/export/upload/handlers';
import { fleetHandlers } from '../lib/fleet/handlers';
import { libraryHandlers } from '../lib/library/handlers';
import { BUILD_STAMP } from '../lib/protocol/build-stamp';
import { serve } from '../lib/protocol/transport';
import { recordHandlers } from '../lib/record/handlers';
import { runHandlers } from '../lib/run/handlers';
import { recover } from '../lib/run/recover';
import { runServices } from '../lib/run/services';
import { Supervisor } from '../lib/run/supervisor';
import { Database } from '../lib/store/database';
import { serveBadge, serveShortcuts } from '../lib/toolbar/service';
import { workflowHandlers } from '../lib/workflow/service';

export default defineBackground(() => {
  const db = new Database();
  serve({ 'app.build': () => ({ stamp: BUILD_STAMP }) });
  serve(uploadHandlers(db));
  serve(libraryHandlers(db));

  const jobs = startJobs(db, (runId) => supervisor.engagementOf(runId)?.keeper);
  const supervisor: Supervisor = new Supervisor(db, runServices(db, jobs));
  serve(exportHandlers(jobs));
  const runs = runHandlers(db, supervisor, versions());
  runs['run.start'] = withSiteAccess(runs['run.start']);
  runs['run.resume'] = withSiteAccess(runs['run.resume']);
  runs['run.requeue'] = withSiteAccess(runs['run.requeue']);
  const recovered = Promise.all([
    isFirstStart(),
    closeLeftoverTabs().then(platform.restoreConnection),
  ]).then(([isNewBrowser]) => recover(db, supervisor, { isNewBrowser }));
  serve(runs, recovered);
  const recording = recordHandlers(supervisor);
  serve(recording, recovered);
  serve(workflowHandlers(db, runs['run.start'], recovered), recovered);
  serve(fleetHandlers(db, supervisor, runs['run.start']), recovered);
  serveBadge(db);
  serveShortcuts(db, { ...runs, ...recording }, recovered);
  answerWatchdog();
});
