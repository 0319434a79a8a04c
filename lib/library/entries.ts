import { Dexie } from 'dexie';
import type { Database } from '../store/database';
import type { Capture, Entry, Outcome } from '../store/records';

const OUTCOMES: Outcome[] = ['captured', 'failed', 'skipped', 'queued'];

/** The first slice fills a screen at once; later ones are short enough not to stall scrolling. */
const FIRST_SLICE = 100;
const SLICE = 2000;

/** A run's entries in slices: by outcome, then in the order in which they were found. */
export async function* entrySlices(db: Database, runId: string): AsyncGenerator<Entry[]> {
  let size = FIRST_SLICE;
  for (const outcome of OUTCOMES) {
    for (let after = Dexie.minKey; ; size = SLICE) {
      const slice = await db.entries
        .where('[runId+outcome+order]')
        .between([runId, outcome, after], [runId, outcome, Dexie.maxKey], false)
        .limit(size)
        .toArray();
      const last = slice.at(-1);
      if (last) yield slice;
      if (!last || slice.length < size) break;
      after = last.order;
    }
  }
}

export async function allEntries(db: Database, runId: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const slice of entrySlices(db, runId)) entries.push(...slice);
  return entries;
}

/** Oldest first. */
export function versionsOf(db: Database, runId: string, key: string): Promise<Capture[]> {
  return db.captures.where({ runId, key }).sortBy('version');
}

/** Reading the index's keys alone is far quicker than a query for each of many URLs. */
export async function captureIdsOf(db: Database, runId: string, keys: string[]): Promise<number[]> {
  const wanted = new Set(keys);
  const ofRun = db.captures.where('[runId+key]').between([runId], [runId, Dexie.maxKey]);
  const ids: number[] = [];
  await ofRun.eachKey((indexKey, { primaryKey }) => {
    if (wanted.has((indexKey as string[])[1] ?? '')) ids.push(primaryKey as number);
  });
  return ids;
}

/** A URL's captures in every run, newest first. */
export async function timelineOf(db: Database, key: string): Promise<Capture[]> {
  const runIds = await db.runs.toCollection().primaryKeys();
  const byRun = await Promise.all(runIds.map((runId) => versionsOf(db, runId, key)));
  return byRun.flat().sort((a, b) => b.capturedAt - a.capturedAt || b.id - a.id);
}
