import browser from 'webextension-polyfill';
import type { Handlers } from '../protocol/messages';
import type { Database } from '../store/database';
import { runDueWorkflows } from './schedule';
import { deleteWorkflow, saveWorkflow, startRequestOf } from './store';

const ALARM = 'schedule';

/** Answers the workflow commands, and starts scheduled runs once the background is `ready`. */
export function workflowHandlers(
  db: Database,
  start: Handlers['run.start'],
  ready: Promise<unknown>,
): Partial<Handlers> {
  const checkSchedules = () =>
    navigator.locks.request(ALARM, async () => {
      await ready;
      const when = await runDueWorkflows(db, start, Date.now());
      await (when ? browser.alarms.create(ALARM, { when }) : browser.alarms.clear(ALARM));
    });

  browser.alarms.onAlarm.addListener(({ name }) => name === ALARM && checkSchedules());
  // Alarms need not outlast a restart. Listening for it is what wakes the worker then.
  browser.runtime.onStartup.addListener(checkSchedules);
  void checkSchedules();

  return {
    'workflow.save': async (request) => {
      const workflow = await saveWorkflow(db, request);
      await checkSchedules();
      return workflow;
    },
    'workflow.delete': async ({ id }) => {
      await deleteWorkflow(db, id);
      await checkSchedules();
    },
    'workflow.run': async ({ id }) => start(await startRequestOf(db, id)),
  };
}
