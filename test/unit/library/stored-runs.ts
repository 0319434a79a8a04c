import { parseSettings } from '../../../lib/settings/parse';
import { sha256 } from '../../../lib/store/bodies';
import { bodiesOf, claimBodies } from '../../../lib/store/body-claims';
import { Database } from '../../../lib/store/database';
import { packBody } from '../../../lib/store/pack';

export const newStore = () => new Database(crypto.randomUUID());
export const urlOf = (path) => `https://site.test${path}`;

export async function addRun(db, id, more = {}) {
  const counts = { queued: 0, captured: 0, skipped: 0, failed: 0, versions: 0, bytes: 0 };
  const run = { id, name: id, status: 'complete', createdAt: await db.runs.count(), counts };
  await db.runs.add({ ...run, settings: parseSettings(), ...more });
  return id;
}

const count = (db, runId, name, amount = 1) =>
  db.runs.update(runId, (run) => {
    run.counts[name] += amount;
  });

export async function addBody(db, runId, text) {
  const bytes = new TextEncoder().encode(text);
  const hash = await sha256(bytes);
  if (!(await bodiesOf(db, runId)).includes(hash)) await count(db, runId, 'bytes', bytes.length);
  await claimBodies(db, runId, [await packBody(hash, bytes, 'text/plain')]);
  return hash;
}

export async function addEntry(db, runId, path, more = {}) {
  const [url, order] = [urlOf(path), await db.entries.count()];
  const origin = path === '/' ? { source: 'start' } : { source: 'link', foundOn: urlOf('/') };
  const entry = { runId, key: url, url, order, outcome: 'captured', ...origin, ...more };
  if (!(await db.entries.get([runId, url]))) await count(db, runId, entry.outcome);
  await db.entries.put(entry);
}

/** Stores a page, or a further version of it. Returns the capture's ID. */
export async function addPage(db, runId, path, text, { title = '', ...entry } = {}) {
  const url = urlOf(path);
  const documents = [{ url, markup: [`<html><body><p>${text}</p></body></html>`], references: [] }];
  const body = await addBody(db, runId, JSON.stringify({ documents, assets: [] }));
  const version = (await db.captures.where({ runId, key: url }).count()) + 1;
  await addEntry(db, runId, path, { title, ...entry });
  await count(db, runId, 'versions');
  return db.captures.add({ runId, key: url, url, version, kind: 'page', body, title });
}

export async function addResponse(db, runId, captureId, path, text, more = {}) {
  const body = await addBody(db, runId, text);
  const response = { runId, captureId, url: urlOf(path), kind: 'data', body, size: text.length };
  await db.responses.add({ ...response, requestHeaders: [], headers: [], ...more });
  return body;
}

export async function indexedTerms(db) {
  return (await db.searchShards.toArray()).map((shard) => shard.terms).join('');
}
