import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { Keeper } from '../../lib/capture/keeper';
import { Recording } from '../../lib/record/recording';
import { Engagement } from '../../lib/run/engagement';
import { createRun } from '../../lib/run/new-run';
import { Database } from '../../lib/store/database';
import { HOME } from './crawl/engine';

vi.mock('webextension-polyfill', () => ({ default: {} }));

/** A recording of tabs that show nothing. `browser` replaces parts of theirs. */
async function recording(urls: string[], browser: object, take = async () => []) {
  const db = new Database(crypto.randomUUID());
  const versions = { draglineVersion: '1', browserVersion: '1' };
  const context = new Engagement(db, await createRun(db, { urls, manual: true }, versions));
  context.sites = await db.sites.toArray();
  context.keeper = await Keeper.open(db, context.run.id, undefined, async () => []);
  const nothing = async () => {};
  const tabs = {
    listen(listener) {
      tabs.emit = listener;
      return nothing;
    },
    watchDownloads: () => nothing,
    open: async () => 1,
    urlOf: async () => undefined,
    frontTab: nothing,
    rememberTabs: nothing,
    recallTabs: nothing,
    adopt: () => ({ connect: nothing, release: nothing, traffic: { take } }),
    ...browser,
  };
  return { context, tabs, activity: new Recording(context, tabs) };
}

test('a tab that is closed before its first page ends that site only', async () => {
  const urls = ['http://ann:hunter2@first.test/', 'http://second.test/'];
  const navigate = vi.fn(async () => {
    tabs.emit({ type: 'closed', tabId: 1 });
    throw new Error('No tab with id: 1.');
  });
  const { tabs, activity } = await recording(urls, { navigate });
  expect(await activity.perform()).toBe('ended');
  expect(navigate.mock.calls.map(([, url]) => url)).toEqual(urls);
});

test('a failure to store what the tabs held last is not passed over', async () => {
  const navigate = async () => activity.skipSite();
  const take = () => Promise.resolve().then(() => Promise.reject(new Error('The disk is full')));
  const { activity } = await recording([HOME], { navigate }, take);
  await expect(activity.perform()).rejects.toThrow('The disk is full');
});

test.each([
  ['a redirect of the start URL', ['https://site.test:8443/'], ['https://site.test:8443/']],
  ['a later visit', ['http://site.test/', 'https://site.test:8443/'], []],
  [
    'a later visit to the www name',
    ['http://site.test/', 'https://www.site.test/'],
    ['https://www.site.test/'],
  ],
])('which https hosts %s brings into the site', async (_, visited, aliases) => {
  const navigate = async () => {
    for (const url of visited)
      tabs.emit({ type: 'committed', tabId: 1, frameId: 0, url, by: 'user' });
    activity.skipSite();
  };
  const nothing = async () => [];
  const traffic = { take: nothing, takeUnanswered: () => [] };
  const adopt = () => ({
    connect: nothing,
    release: nothing,
    call: nothing,
    callFrames: nothing,
    traffic,
  });
  const { context, tabs, activity } = await recording(['http://site.test/'], { navigate, adopt });
  await activity.perform();
  expect(context.sites[0].aliases).toEqual(aliases);
});
