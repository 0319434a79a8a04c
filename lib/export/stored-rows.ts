import { Dexie } from 'dexie';
import type { Database } from '../store/database';
import { inBatches } from '../store/in-batches';
import type { Entry, StoredResponse } from '../store/records';
import type { ExportContext } from './format';

const ROWS_AT_ONCE = 500;

/** A run's entries in the order of their keys, which stay put while the run goes on. */
export async function* entriesOf({ db, run, redacted }: ExportContext): AsyncGenerator<Entry> {
  let after: unknown = Dexie.minKey;
  for (;;) {
    const rows = await db.entries
      .where('[runId+key]')
      .between([run.id, after], [run.id, Dexie.maxKey], false)
      .limit(ROWS_AT_ONCE)
      .toArray();
    yield* rows.map(redacted);
    if (rows.length < ROWS_AT_ONCE) return;
    after = rows.at(-1)?.key;
  }
}

/** A run's responses, oldest first. Their headers are too bulky to hold all at once. */
export async function* responsesOf(db: Database, runId: string): AsyncGenerator<StoredResponse> {
  const ids = await db.responses.where({ runId }).primaryKeys();
  for (const batch of inBatches(ids, ROWS_AT_ONCE)) {
    const first = batch[0] as number;
    const last = batch.at(-1) as number;
    // One range is read far faster than its rows one by one, unless other runs' rows fill it.
    const rows =
      last - first < 2 * batch.length
        ? await db.responses.where(':id').between(first, last, true, true).toArray()
        : await db.responses.bulkGet(batch);
    for (const row of rows) if (row?.runId === runId) yield row;
  }
}

/** The records that a listing of files is made from. */
export interface StoredRows {
  responses(): AsyncIterable<StoredResponse> | Iterable<StoredResponse>;
  entries(): AsyncIterable<Entry> | Iterable<Entry>;
  /** Entries of which the export holds nothing are listed too. */
  listsUncaptured: boolean;
}

export function rowsOf(context: ExportContext): StoredRows {
  const { db, run, isWholeRun } = context;
  return {
    responses: () => responsesOf(db, run.id),
    entries: () => entriesOf(context),
    listsUncaptured: isWholeRun,
  };
}

export function unreadable(what: string, error: Error): string {
  return `${what} could not be read: ${error.message}`;
}
