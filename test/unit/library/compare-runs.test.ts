import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { compareRuns } from '../../../lib/library/compare-runs';
import { parseSettings } from '../../../lib/settings/parse';
import { addEntry, addPage, addRun, newStore, urlOf } from './stored-runs';

/** The older run has / → /shop → /shop/item; `fill` says what the newer one found beyond /. */
async function compareWith(newerRun, fill = async (_db) => {}) {
  const db = newStore();
  await addRun(db, 'older');
  await addPage(db, 'older', '/', 'home');
  await addPage(db, 'older', '/shop', 'one two three four five six seven');
  await addPage(db, 'older', '/shop/item', 'item', { foundOn: urlOf('/shop') });
  await addRun(db, 'newer', newerRun);
  await addPage(db, 'newer', '/', 'home');
  await fill(db);
  const result = await compareRuns(db, { older: 'older', newer: 'newer' });
  const paths = (kind) => result[kind].map(({ url }) => new URL(url).pathname);
  return { db, result, paths };
}

test('sorts pages into added, changed, removed and unchanged', async () => {
  const { result, paths } = await compareWith({}, async (db) => {
    await addPage(db, 'newer', '/shop', 'one two three four five six EIGHT');
    await addPage(db, 'newer', '/news', 'news');
  });
  expect(['added', 'changed', 'removed', 'same', 'unknown'].map(paths)).toEqual([
    ['/news'],
    ['/shop'],
    ['/shop/item'],
    ['/'],
    [],
  ]);
  // Seven words and three elements on each side; one word out and one in.
  expect(result.changed[0].percent).toBeCloseTo(10);
});

test('a page that now answers 404 is removed, with what only it linked to', async () => {
  const { result } = await compareWith({}, (db) =>
    addEntry(db, 'newer', '/shop', { outcome: 'failed', reason: 'http-error', status: 404 }),
  );
  expect(result.removed.map(({ absence }) => absence)).toEqual(['gone', 'unlinked']);
});

const shopAs = (entry) => (db) => addEntry(db, 'newer', '/shop', entry);

test.each([
  ['was stopped', { status: 'stopped' }, shopAs({ outcome: 'skipped', reason: 'stopped' })],
  ['was stopped before it queued anything', { status: 'stopped' }],
  ['failed', { status: 'failed' }],
  ['is still going', { status: 'running' }],
  ['reached its page limit', {}, shopAs({ outcome: 'queued' })],
  ['was recorded by hand', { manual: true }],
  ['did not follow links', { settings: parseSettings({ followLinks: false }) }],
  ['went less deep', { settings: parseSettings({ depth: 0 }) }],
  ['excluded the way there', {}, shopAs({ outcome: 'skipped', reason: 'excluded' })],
  ['had no answer on the way', {}, shopAs({ outcome: 'failed', reason: 'timeout' })],
  ['met a server error', {}, shopAs({ outcome: 'failed', reason: 'http-error', status: 503 })],
  ['had the page deleted', {}, shopAs({ outcome: 'skipped', reason: 'deleted', status: 200 })],
])('a run that %s reports no unvisited page as removed or added', async (_, run, fill) => {
  const { db, paths } = await compareWith(run, fill);
  expect([paths('removed'), paths('unknown')]).toEqual([[], ['/shop', '/shop/item']]);
  expect((await compareRuns(db, { older: 'newer', newer: 'older' })).added).toEqual([]);
});

test('a link missing from a page that never finished loading proves nothing', async () => {
  const { paths } = await compareWith({}, (db) =>
    addPage(db, 'newer', '/shop', 'one', { reason: 'incomplete' }),
  );
  expect([paths('removed'), paths('unknown')]).toEqual([[], ['/shop/item']]);
});
