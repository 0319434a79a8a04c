import { sleep } from '../crawl/wait';
import type { Handlers } from '../protocol/messages';
import type { Supervisor } from '../run/supervisor';
import type { Database } from '../store/database';
import type { Dispatch } from './coordinator/dispatch';
import { RemoteCrew } from './coordinator/remote-crew';
import { Shifts } from './worker/shifts';

type FleetHandlers = Pick<Handlers, Extract<keyof Handlers, `crew.${string}` | `shift.${string}`>>;

const LOOK_AGAIN_MS = 50;

export function fleetHandlers(
  db: Database,
  supervisor: Supervisor,
  startRun: Handlers['run.start'],
): FleetHandlers {
  const shifts = new Shifts(db, supervisor, startRun);
  const dispatchOf = (runId: string): Dispatch | undefined => {
    const crew = supervisor.engagementOf(runId)?.crew;
    return crew instanceof RemoteCrew ? crew.dispatch : undefined;
  };
  return {
    'crew.take': ({ runId, ...link }) =>
      dispatchOf(runId)?.take(link) ??
      sleep(LOOK_AGAIN_MS, new AbortController().signal).then(() => []),
    'crew.report': ({ runId, ...report }) => dispatchOf(runId)?.report(report),
    'shift.fulfil': (request) => shifts.fulfil(request),
    'shift.sent': ({ id }) => shifts.sent(id),
    'shift.end': () => shifts.end(),
  };
}
