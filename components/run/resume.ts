import type { StartRequest } from '../../lib/protocol/messages';
import { send } from '../../lib/protocol/transport';
import type { Run } from '../../lib/store/records';
import { proxyRisk } from '../../lib/workflow/risks';
import { agreeTo } from '../plan/agree';

/** A run that has let go of the browser's proxy setting asks again before it takes it back. */
export async function resume(run: Run, settings?: StartRequest['settings']): Promise<void> {
  if (run.status !== 'needs-you' && !(await agreeTo(proxyRisk(run)))) return;
  await send('run.resume', { runId: run.id, settings, unattended: false });
}
