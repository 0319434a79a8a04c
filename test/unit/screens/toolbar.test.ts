import 'fake-indexeddb/auto';
import { describe, expect, test, vi } from 'vitest';
import { currentRuns } from '../../../lib/store/current-run';
import { Database } from '../../../lib/store/database';
import { badgeFor } from '../../../lib/toolbar/badge';
import { runShortcut } from '../../../lib/toolbar/shortcuts';
import { EMPTY_PLAN } from '../../../lib/workflow/plan';
import { writeDraft } from '../../../lib/workflow/store';

const run = (status, more = {}) => ({
  id: status,
  status,
  createdAt: 0,
  notices: [],
  counts: { captured: 7, versions: 9 },
  ...more,
});

test.each([
  [undefined, ''],
  [run('complete'), ''],
  [run('running'), '7'],
  [run('running', { manual: true }), '9'],
  [run('running', { counts: { captured: 1290 } }), '1.2K'],
  [run('running', { counts: { captured: 999_999 } }), '999K'],
  [run('paused'), '7'],
  [run('paused', { notices: [{ kind: 'interrupted' }] }), '!'],
  [run('needs-you'), '!'],
])('the badge for %j is %j', (given, text) => {
  expect(badgeFor(given).text).toBe(text);
});

test('the run at work comes before newer ones, and a paused one is never forgotten', async () => {
  const db = new Database(crypto.randomUUID());
  const ids = async () => (await currentRuns(db)).map(({ id }) => id);
  await db.runs.bulkAdd(
    ['paused', 'running', 'waiting', 'complete'].map((status, createdAt) =>
      run(status, { createdAt }),
    ),
  );
  expect(await ids()).toEqual(['running', 'waiting', 'paused']);
  await db.runs.bulkDelete(['running', 'waiting']);
  expect(await ids()).toEqual(['complete', 'paused']);
});

describe('shortcuts', () => {
  async function press(
    name,
    { runs = [], accepted = true, url = 'https://app.example/', settings = {} } = {},
  ) {
    const db = new Database(crypto.randomUUID());
    await db.runs.bulkAdd(runs);
    await writeDraft(db, {
      ...EMPTY_PLAN,
      settings,
      upload: { id: 'u', endpoint: 's3.example', bucket: 'b' },
    });
    const handlers = { 'run.start': vi.fn(), 'run.stop': vi.fn(), 'record.captureNow': vi.fn() };
    const isDone = await runShortcut(
      { db, handlers, hasAcceptedNotice: async () => accepted },
      name,
      { id: 4, url },
    );
    const calls = Object.entries(handlers).flatMap(([command, { mock }]) =>
      mock.calls.map(([request]) => [command, request]),
    );
    return { isDone, calls };
  }

  test('one starts recording the tab, and stops the run', async () => {
    expect((await press('start-stop', { settings: { depth: 3 } })).calls).toMatchObject([
      [
        'run.start',
        { manual: true, tabId: 4, urls: ['https://app.example/'], settings: { depth: 3 } },
      ],
    ]);
    expect((await press('start-stop', { runs: [run('running')] })).calls).toEqual([
      ['run.stop', { runId: 'running' }],
    ]);
  });

  test('the side panel’s upload is not applied to whatever tab is open', async () => {
    const [[, request]] = (await press('start-stop')).calls;
    expect(request).not.toHaveProperty('upload');
  });

  test('the other captures now', async () => {
    const { calls } = await press('capture-now', { runs: [run('running', { manual: true })] });
    expect(calls).toEqual([['record.captureNow', { runId: 'running' }]]);
  });

  test.each([
    ['start-stop', { accepted: false }],
    ['start-stop', { url: 'chrome://settings/' }],
    ['start-stop', { settings: { proxy: 'proxy.example:8080' } }],
    ['start-stop', { settings: { submitForms: 'all' } }],
    ['capture-now', {}],
  ])('%s with %j is left to the popup', async (name, situation) => {
    expect(await press(name, situation)).toEqual({ isDone: false, calls: [] });
  });
});
