import { isOutsideScope } from '../../crawl/reasons';
import type { Database } from '../../store/database';
import type { Entry } from '../../store/records';
import { readPrivate } from '../../store/run-queries';

/** A page that is visited, for the first time or again, must be asked for as it was found. */
async function keptUsable(db: Database, entry: Entry, swept: Entry): Promise<Entry> {
  const { runId, key, url, post } = entry;
  const isSame = swept.key === key && swept.url === url && swept.post === post;
  if (isSame) return swept;
  const value = entry.hasPrivateTarget
    ? await readPrivate(db, runId, `target:${key}`)
    : { url, post };
  if (value) await db.privateValues.put({ owner: runId, name: `target:${swept.key}`, value });
  return { ...swept, hasPrivateTarget: true };
}

/** Stores an entry as it is without its secrets, which may give it another key. */
export async function replaceEntry(db: Database, entry: Entry, swept: Entry): Promise<void> {
  const { runId, key } = entry;
  await db.entries.delete([runId, key]);
  // The same page, found again once the secret was known.
  const twin = await db.entries.get([runId, swept.key]);
  const staysTwin = twin && (twin.outcome === 'captured' || entry.outcome !== 'captured');
  if (!staysTwin) await db.entries.put(await keptUsable(db, entry, swept));
  await db.captures.where({ runId, key }).modify({ key: swept.key });
  const dropped = staysTwin ? entry : twin;
  if (!dropped || isOutsideScope(dropped.reason)) return;
  await db.runs.update(runId, ({ counts }) => {
    counts[dropped.outcome] -= 1;
  });
}
