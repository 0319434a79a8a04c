import type { Keeper } from '../capture/keeper';
import type { SecretVault } from '../capture/redact/memory';
import { Redactor } from '../capture/redact/redactor';
import { hasEnded } from '../run/status';
import type { Database } from '../store/database';
import type { RowFilter } from './format';

/**
 * A run that has not ended may know secrets that its earlier records still hold. This takes them
 * out of its content, and returns the filter for the rows that cannot be changed while it captures.
 */
export async function removeLateSecrets(
  db: Database,
  runId: string,
  { keeper, vault }: { keeper?: Pick<Keeper, 'ledger' | 'redactor'>; vault: SecretVault },
): Promise<RowFilter> {
  const status = (await db.runs.get(runId))?.status;
  if (!status || hasEnded(status) || status === 'finishing' || status === 'uploading') {
    return (row) => row;
  }
  // What is on its way to the store must be there for the sweep. The run reports a failure.
  await keeper?.ledger.commit().catch(() => {});
  // The worker that knew them may have been killed.
  const redactor = keeper?.redactor ?? (await Redactor.load(db, runId, vault));
  const sweep = await redactor.catchUp();
  return (row) => sweep.copyOf(row);
}
