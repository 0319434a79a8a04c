import type { Collection } from 'dexie';
import type { Reason } from '../../lib/crawl/reasons';
import type { Entry } from '../../lib/store/records';
import { db } from '../database';

/** The live lists show this many rows at most, so a refresh costs the same in a run of any size. */
export const LIVE_ROWS = 200;

/** In order of discovery, from the first after `order`. */
export function queuedEntries(runId: string, order = -Infinity): Collection<Entry> {
  return db.entries
    .where('[runId+outcome+order]')
    .between([runId, 'queued', order], [runId, 'queued', Infinity], false);
}

export function entriesWithReason(runId: string, reason: Reason): Collection<Entry> {
  return db.entries.where('[runId+reason]').equals([runId, reason]);
}
