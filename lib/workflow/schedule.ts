import type { StartRequest } from '../protocol/messages';
import { runsUnderWay } from '../store/current-run';
import type { Database } from '../store/database';
import type { Schedule, Workflow } from '../store/records';
import { startRequestOf } from './store';

export const PERIOD_LABELS: Record<Schedule['every'], string> = {
  hour: 'Hourly',
  day: 'Daily',
  week: 'Weekly',
};

const HOUR = 3_600_000;

/** The schedule's first time after `now`. Days are calendar days, so 9:00 stays 9:00 all year. */
export function nextTime({ every, nextAt }: Schedule, now: number): number {
  if (nextAt > now) return nextAt;
  if (every === 'hour') return nextAt + (Math.floor((now - nextAt) / HOUR) + 1) * HOUR;
  const days = every === 'day' ? 1 : 7;
  for (let periods = Math.floor((now - nextAt) / (days * 24 * HOUR)); ; periods++) {
    const date = new Date(nextAt);
    date.setDate(date.getDate() + periods * days);
    if (date.getTime() > now) return date.getTime();
  }
}

/** Moves the due schedules on before anything starts, so each is taken once however many were missed. */
function claimDue(db: Database, now: number): Promise<Workflow[]> {
  return db.transaction('rw', db.workflows, async () => {
    const due: Workflow[] = [];
    for (const workflow of await db.workflows.toArray()) {
      const { id, schedule } = workflow;
      if (!schedule || schedule.nextAt > now) continue;
      const nextAt = nextTime(schedule, now);
      await db.workflows.update(id, { schedule: { every: schedule.every, nextAt } });
      due.push(workflow);
    }
    return due;
  });
}

/** Starts the workflows that are due. Returns when the next one is, if any is scheduled. */
export async function runDueWorkflows(
  db: Database,
  start: (request: StartRequest) => unknown,
  now: number,
): Promise<number | undefined> {
  for (const { id } of await claimDue(db, now)) {
    try {
      if ((await runsUnderWay(db)).some((run) => run.workflowId === id)) {
        throw new Error('The run before it had not ended.');
      }
      await start({ ...(await startRequestOf(db, id)), unattended: true });
    } catch (error) {
      await db.workflows.update(id, ({ schedule }) => {
        if (schedule) schedule.problem = (error as Error).message;
      });
    }
  }
  const times = (await db.workflows.toArray()).flatMap(({ schedule }) => schedule?.nextAt ?? []);
  return times.length > 0 ? Math.min(...times) : undefined;
}
