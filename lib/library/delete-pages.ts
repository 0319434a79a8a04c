import type { ResourceKind } from '../capture/exchange';
import { InputError } from '../protocol/input-error';
import { hasEnded } from '../run/status';
import { releaseBodies } from '../store/body-claims';
import type { Database } from '../store/database';
import type { Capture, Entry, Hash, StoredResponse } from '../store/records';
import { withoutFragment } from '../text/fragment';
import { forgetIndexed } from './search/forget';

/** A site's furniture. Later pages may rely on it through a cache, without a request to show for it. */
const FURNITURE: ResourceKind[] = ['stylesheet', 'script', 'font'];

type Holder = Capture | StoredResponse;

function bodiesOf(holder: Holder): Hash[] {
  return [holder.body, 'screenshot' in holder && holder.screenshot].filter(
    (hash): hash is Hash => !!hash,
  );
}

function partition<Item>(items: Item[], goes: (item: Item) => boolean): [Item[], Item[]] {
  return [items.filter(goes), items.filter((item) => !goes(item))];
}

function pageUrls(captures: Capture[]): Set<string> {
  const pages = captures.filter((capture) => capture.kind === 'page');
  return new Set(pages.map(({ url }) => withoutFragment(url)));
}

function goesWith(deleted: Capture[], kept: Capture[]): (response: StoredResponse) => boolean {
  const [deletedUrls, keptUrls] = [pageUrls(deleted), pageUrls(kept)];
  const keptIds = new Set(kept.map((capture) => capture.id));
  const lastKeptId = kept.at(-1)?.id ?? 0;
  return ({ url, captureId, shared, kind }) => {
    // A page's own source goes however often it was loaded, unless another route stands on it.
    if (deletedUrls.has(url) && !keptUrls.has(url)) return true;
    if (keptIds.has(captureId)) return false;
    // A response is stored with the first page that loaded it, so only later pages can share it.
    return captureId > lastKeptId || !(shared || FURNITURE.includes(kind));
  };
}

function asDeleted({ title: _, api: __, detail: ___, ...entry }: Entry): Entry {
  return { ...entry, outcome: 'skipped', reason: 'deleted' };
}

async function removePages(db: Database, runId: string, keys: Set<string>): Promise<void> {
  const run = await db.runs.get(runId);
  if (!run) throw new InputError('This run is no longer in the library.');
  if (!hasEnded(run.status)) throw new InputError('Stop the run before you delete pages from it.');
  const exports = await db.exportJobs.where({ runId }).toArray();
  if (exports.some((job) => job.state === 'writing')) {
    throw new InputError('This run is being exported. Delete pages when that has finished.');
  }

  const allCaptures = await db.captures.where({ runId }).toArray();
  const [captures, keptCaptures] = partition(allCaptures, (capture) => keys.has(capture.key));
  const captureIds = captures.map((capture) => capture.id);
  const [responses, keptResponses] = partition(
    await db.responses.where({ runId }).toArray(),
    goesWith(captures, keptCaptures),
  );
  const stillUsed = new Set([...keptCaptures, ...keptResponses].flatMap(bodiesOf));
  const used = new Set([...captures, ...responses].flatMap(bodiesOf));
  const freed = [...used].filter((hash) => !stillUsed.has(hash));
  const entries = (await db.entries.bulkGet([...keys].map((key) => [runId, key]))).filter(
    (entry): entry is Entry => entry?.outcome === 'captured',
  );

  const { counts } = run;
  for (const hash of freed) counts.bytes -= (await db.storedBodies.get({ hash }))?.size ?? 0;
  counts.captured -= entries.length;
  counts.skipped += entries.length;
  counts.versions -= captures.length;
  await db.runs.update(runId, { counts });
  await db.entries.bulkPut(entries.map(asDeleted));
  await db.captures.bulkDelete(captureIds);
  await db.responses.bulkDelete(responses.map((response) => response.id));
  await releaseBodies(db, runId, freed);
  await forgetIndexed(db, runId, captureIds);
}

/**
 * Deletes every version of these pages, with what only they loaded, all at once or not at all. Their
 * entries stay, as skipped, so that the run still accounts for every URL.
 */
export function deletePages(db: Database, runId: string, keys: string[]): Promise<void> {
  return db.transaction('rw', db.tables, () => removePages(db, runId, new Set(keys)));
}
