import type { Reason } from '../crawl/reasons';
import type { Database } from '../store/database';
import type { Entry } from '../store/records';

export interface ReasonTally {
  outcome: 'failed' | 'skipped';
  reason: Reason;
  count: number;
  /** The earliest URL that ended this way. */
  example: Pick<Entry, 'url' | 'detail' | 'status'>;
}

/** Why a run's URLs were not captured: failures first, then the commonest reason first. */
export async function tallyReasons(db: Database, runId: string): Promise<ReasonTally[]> {
  const all: ReasonTally[] = [];
  for (const outcome of ['failed', 'skipped'] as const) {
    const entries = await db.entries
      .where('[runId+outcome+order]')
      .between([runId, outcome, -Infinity], [runId, outcome, Infinity])
      .toArray();
    const tallies = new Map<Reason, ReasonTally>();
    for (const { reason, url, detail, status } of entries) {
      if (!reason) continue;
      const tally = tallies.get(reason);
      if (tally) tally.count++;
      else tallies.set(reason, { outcome, reason, count: 1, example: { url, detail, status } });
    }
    all.push(...[...tallies.values()].sort((a, b) => b.count - a.count));
  }
  return all;
}
