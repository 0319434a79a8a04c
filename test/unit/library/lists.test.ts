import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allEntries } from '../../../lib/library/entries';
import { awaitsApproval, filterEntries } from '../../../lib/library/filters';
import { readableUrl } from '../../../lib/library/readable-url';
import { buildSiteTree, entriesUnder, visibleNodes } from '../../../lib/library/site-tree';
import { textChanges } from '../../../lib/library/text-changes';
import { newStore, urlOf } from './stored-runs';

const entryAt = (path, more = {}) => ({ key: path, url: urlOf(path), source: 'link', ...more });

test('the tree puts folders first, numbers in order, and a page on its own folder', () => {
  const paths = ['/z', '/docs/10', '/docs/2', '/docs/', '/', '/list?page=2', '/app#/users/7'];
  const rows = visibleNodes(buildSiteTree(paths.map((path) => entryAt(path))), () => true);
  expect(
    rows.map(({ depth, name, entry }) => `${'-'.repeat(depth)}${name}${entry ? '' : '/'}`),
  ).toEqual([
    'https://site.test',
    '-app/',
    '--#/users/',
    '---7',
    '-docs',
    '--2',
    '--10',
    '-list/',
    '--?page=2',
    '-z',
  ]);
});

test('every entry is in the tree once, whatever its URL', () => {
  const path = fc.string({ unit: fc.constantFrom(...'ab//?#%'), maxLength: 6 });
  const holdsAll = fc.property(fc.array(path), (paths) => {
    const entries = paths.map((one, at) => entryAt(`/${one}`, { key: String(at) }));
    const root = buildSiteTree(entries);
    const rows = visibleNodes(root, () => true);
    expect(rows.filter((row) => row.entry)).toHaveLength(entries.length);
    for (const row of rows) expect(entriesUnder(row)).toHaveLength(row.count);
  });
  fc.assert(holdsAll, { seed: 1 });
});

test('a broken link leads nowhere; a refusal or a slow page is not one', () => {
  const failed = (path, more) => entryAt(path, { outcome: 'failed', ...more });
  const entries = [
    failed('/gone', { reason: 'http-error', status: 404 }),
    failed('/down', { reason: 'network-error' }),
    failed('/private', { reason: 'http-error', status: 403 }),
    failed('/slow', { reason: 'timeout' }),
    failed('/typed', { reason: 'http-error', status: 404, source: 'start' }),
  ];
  expect(filterEntries(entries, 'broken', '').map(({ key }) => key)).toEqual(['/gone', '/down']);
});

test('a trap can be approved but is no command, and a blocked write is the reverse', () => {
  const entries = ['command', 'trap', 'blocked-write', 'excluded'].map((reason) =>
    entryAt(`/${reason}`, { outcome: 'skipped', reason }),
  );
  const reasons = (some) => some.map(({ reason }) => reason);
  expect(reasons(entries.filter(awaitsApproval))).toEqual(['command', 'trap']);
  expect(reasons(filterEntries(entries, 'commands', ''))).toEqual(['command', 'blocked-write']);
});

test('URLs are filtered and shown as they read, without invisible characters', () => {
  expect(
    filterEntries([entryAt('/%E6%9D%B1%E4%BA%AC'), entryAt('/x')], 'all', '東京'),
  ).toHaveLength(1);
  expect(['/caf%C3%A9', '/%E2%80%AEfdp', '/100%'].map(readableUrl)).toEqual([
    '/café',
    '/%E2%80%AEfdp',
    '/100%',
  ]);
});

test('a list longer than its slices is read whole and in order', async () => {
  const db = newStore();
  const entries = Array.from({ length: 250 }, (_, order) =>
    entryAt(`/${order}`, { runId: 'run', order, outcome: order < 200 ? 'captured' : 'queued' }),
  );
  await db.entries.bulkAdd([...entries, { ...entries[0], runId: 'other' }]);
  expect(await allEntries(db, 'run')).toEqual(entries);
});

test('changes are marked by the word', () => {
  expect(textChanges('Status: open since May', 'Status: closed since May')).toEqual([
    { kind: 'same', text: 'Status: ' },
    { kind: 'removed', text: 'open ' },
    { kind: 'added', text: 'closed ' },
    { kind: 'same', text: 'since May' },
  ]);
});

test('marked changes hold both texts exactly, also past 65,536 distinct words', () => {
  const holdsBoth = (before, after) => {
    const parts = textChanges(before, after);
    const without = (kind) => parts.map((part) => (part.kind === kind ? '' : part.text)).join('');
    expect([without('added'), without('removed')]).toEqual([before, after]);
  };
  const text = fc.string({ unit: fc.constantFrom(...'ab \n.東😀') });
  fc.assert(fc.property(text, text, holdsBoth), { seed: 1 });
  const words = Array.from({ length: 65_536 }, (_, at) => `w${at} `);
  holdsBoth(words.join(''), words.with(0, 'other ').join(''));
});
