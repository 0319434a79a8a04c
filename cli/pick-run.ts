import { InputError } from '../lib/protocol/input-error';
import { hasEnded } from '../lib/run/status';
import type { Run } from '../lib/store/records';

/** It was paused or cut off, or it ended with URLs left, as at its page limit. */
export function isUnfinished({ status, counts, fleet }: Run): boolean {
  if (fleet?.role === 'worker') return false;
  return !hasEnded(status) || (status !== 'cancelled' && counts.queued > 0);
}

/** The run whose ID starts with `id`. */
export function runWithId(runs: Run[], id: string): Run {
  const [run, another] = runs.filter((run) => run.id.startsWith(id));
  if (!run) throw new InputError(`This profile has no run "${id}". "dragline runs" lists them.`);
  if (another) throw new InputError(`More than one run starts with "${id}". Give more of its ID.`);
  return run;
}
