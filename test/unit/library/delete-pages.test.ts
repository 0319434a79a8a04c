import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { deletePages } from '../../../lib/library/delete-pages';
import { updateIndex } from '../../../lib/library/search/indexer';
import { search } from '../../../lib/library/search/search';
import { readSnapshot } from '../../../lib/store/bodies';
import { addPage, addResponse, addRun, indexedTerms, newStore, urlOf } from './stored-runs';

async function twoPages() {
  const db = newStore();
  await addRun(db, 'run');
  const first = await addPage(db, 'run', '/payroll', 'salaries', { title: 'Payroll' });
  await addPage(db, 'run', '/payroll', 'bonuses');
  await addResponse(db, 'run', first, '/payroll', 'source', { kind: 'document', shared: true });
  await addResponse(db, 'run', first, '/payroll.json', 'own data');
  await addResponse(db, 'run', first, '/logo.png', 'logo', { kind: 'image', shared: true });
  await addResponse(db, 'run', first, '/site.css', 'css', { kind: 'stylesheet' });
  const kept = await addPage(db, 'run', '/menu', 'soup');
  await updateIndex(db);
  return { db, kept };
}

test('a page goes with its versions, own responses and words; what others need stays', async () => {
  const { db, kept } = await twoPages();
  await deletePages(db, 'run', [urlOf('/payroll'), 'no such key']);

  expect(await db.captures.toCollection().primaryKeys()).toEqual([kept]);
  const responses = await db.responses.toArray();
  expect(responses.map(({ url }) => url)).toEqual([urlOf('/logo.png'), urlOf('/site.css')]);
  const bodies = await db.storedBodies.toArray();
  expect(bodies).toHaveLength(3);
  const bytes = bodies.reduce((sum, { size }) => sum + size, 0);
  const { counts } = await db.runs.get('run');
  expect(counts).toMatchObject({ captured: 1, skipped: 1, versions: 1, bytes });
  const entry = await db.entries.get(['run', urlOf('/payroll')]);
  expect([entry.outcome, entry.reason, entry.title]).toEqual(['skipped', 'deleted', undefined]);
  expect(await indexedTerms(db)).not.toMatch(/salaries|bonuses/);
  await updateIndex(db);
  expect(await search(db, 'soup')).toEqual([kept]);
});

test('deleting the pages one by one leaves nothing behind', async () => {
  const { db } = await twoPages();
  await deletePages(db, 'run', [urlOf('/payroll')]);
  await deletePages(db, 'run', [urlOf('/menu')]);
  expect([await db.responses.count(), await db.storedBodies.count()]).toEqual([0, 0]);
});

test('the same page in another run stays whole', async () => {
  const { db } = await twoPages();
  await addRun(db, 'other');
  const twin = await addPage(db, 'other', '/menu', 'soup');
  await deletePages(db, 'run', [urlOf('/menu')]);
  expect(JSON.stringify(await readSnapshot(db, await db.captures.get(twin)))).toContain('soup');
});

test('is refused while the run is going or being exported', async () => {
  const { db } = await twoPages();
  await db.runs.update('run', { status: 'running' });
  await expect(deletePages(db, 'run', [urlOf('/menu')])).rejects.toThrow('Stop the run');
  await db.runs.update('run', { status: 'complete' });
  await db.exportJobs.add({ id: 'job', runId: 'run', state: 'writing' });
  await expect(deletePages(db, 'run', [urlOf('/menu')])).rejects.toThrow('being exported');
  expect(await db.captures.count()).toBe(3);
});
