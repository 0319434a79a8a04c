import 'fake-indexeddb/auto';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { runHandlers } from '../../../lib/run/handlers';
import { recover } from '../../../lib/run/recover';
import { move } from '../../../lib/run/run-record';
import { type RunStatus, STATUS_LABELS, TRANSITIONS } from '../../../lib/run/status';
import { Supervisor } from '../../../lib/run/supervisor';
import { claimBodies } from '../../../lib/store/body-claims';
import { Database } from '../../../lib/store/database';
import { Ledger } from '../../../lib/store/ledger';

vi.mock('webextension-polyfill', () => ({ default: {} }));

const STATUSES = Object.keys(STATUS_LABELS) as RunStatus[];
const seen = new Set<string>();

let db;
let runs;
let supervisor;
/** Each stage of a run waits at its gate until the test opens or breaks it. */
let gates;
let context;

function gate() {
  const it = {};
  it.promise = new Promise((open, fail) => Object.assign(it, { open, fail }));
  it.promise.catch(() => {});
  return it;
}

function createSupervisor(more = {}) {
  return new Supervisor(db, {
    openKeeper: async ({ run }) => ({
      ledger: await Ledger.open(db, run.id),
      redactor: {
        text: (text) => text,
        url: (url) => url,
        settle: async () => gates.settled.open(run.id),
      },
    }),
    holds: [() => gates.start.promise.then(() => () => {})],
    createActivity(given) {
      context = given;
      return { perform: () => gates.capture.promise, refresh() {} };
    },
    async deliver(_, { onUploading }) {
      if (await gates.pack.promise) await onUploading().then(() => gates.upload.promise);
    },
    keepAlive: (work) => work,
    discardBeside: async () => {},
    ...more,
  });
}

beforeEach(() => {
  db = new Database(crypto.randomUUID());
  db.runs.hook(
    'updating',
    ({ status }, _, run) => void (status && seen.add(`${run.status} ${status}`)),
  );
  gates = { start: gate(), capture: gate(), pack: gate(), upload: gate(), settled: gate() };
  supervisor = createSupervisor();
  runs = runHandlers(db, supervisor, { draglineVersion: '1', browserVersion: '1' });
});

const start = async () => (await runs['run.start']({ urls: ['http://site.test/'] })).id;
const reaches = (runId, status) =>
  expect
    .poll(async () => (await db.runs.get(runId)).status, { timeout: 30_000, interval: 2 })
    .toBe(status);
const openAll = () => {
  gates.start.open();
  gates.capture.open('ended');
  gates.pack.open(false);
  gates.upload.open();
};
const addFailure = (runId) => db.runs.update(runId, { 'counts.failed': 1 });

/** What can happen to a run, and the status that follows. */
const STEPS = {
  begin: () => gates.start.open(),
  ask() {
    gates.met = context.needUser({ kind: 'prompt', text: 'A form', tabId: 1 });
  },
  answer: () => gates.met(),
  drain: () => gates.capture.open('ended'),
  packed: () => gates.pack.open(false),
  send: () => gates.pack.open(true),
  sent: () => gates.upload.open(),
  breakStart: () => gates.start.fail(new Error('No proxy')),
  breakCapture: () => gates.capture.fail(new Error('Broken')),
  fillDisk: () => gates.capture.fail(new DOMException('', 'QuotaExceededError')),
  nothingCaptured: addFailure,
  pause: (runId) => runs['run.pause']({ runId }),
  stop: (runId) => runs['run.stop']({ runId }),
  cancel: (runId) =>
    Promise.all([runs['run.cancel']({ runId }), reaches(runId, 'cancelled').then(openAll)]),
  async resume(runId) {
    openAll();
    await supervisor.settled(runId);
    gates.start = gate();
    await runs['run.resume']({ runId });
  },
};

const RUNNING = 'begin:running';
const NEEDY = `${RUNNING} ask:needs-you`;
const FINISHING = `${RUNNING} drain:finishing`;
const STOPPING = `${RUNNING} stop:stopping`;

describe('a run', () => {
  test.each([
    `${NEEDY} answer:running drain:finishing packed:complete resume:starting`,
    `${FINISHING} send:uploading sent:complete`,
    `${STOPPING} drain:finishing packed:stopped resume:starting`,
    `${STOPPING} drain:finishing send:uploading sent:stopped`,
    `${RUNNING} nothingCaptured:running drain:finishing packed:failed`,
    `${RUNNING} nothingCaptured:running drain:finishing send:uploading sent:failed`,
    'breakStart:failed resume:starting',
    `${RUNNING} breakCapture:failed`,
    `${RUNNING} fillDisk:paused resume:starting`,
    `${NEEDY} breakCapture:failed`,
    `${NEEDY} drain:finishing`,
    `${NEEDY} pause:paused stop:stopping drain:finishing`,
    `${NEEDY} stop:stopping`,
    `${NEEDY} cancel:cancelled`,
    'pause:paused cancel:cancelled',
    'stop:stopping begin:finishing',
    'cancel:cancelled',
    `${RUNNING} pause:paused`,
    `${RUNNING} cancel:cancelled`,
    `${STOPPING} cancel:cancelled`,
    `${FINISHING} cancel:cancelled`,
    `${FINISHING} send:uploading cancel:cancelled`,
  ])('goes %s', async (path) => {
    const runId = await start();
    await reaches(runId, 'starting');
    for (const [step, status] of path.split(' ').map((it) => it.split(':'))) {
      await STEPS[step](runId);
      await reaches(runId, status);
    }
  });

  test.each([
    ['pause', 'paused'],
    ['stop', 'stopped'],
    ['cancel', 'cancelled'],
  ])('that waits behind another can %s', async (command, status) => {
    await start();
    const runId = await start();
    await reaches(runId, 'waiting');
    gates.pack.open(false);
    await runs[`run.${command}`]({ runId });
    await reaches(runId, status);
  });

  test('that meets a full disk says so', async () => {
    const runId = await start();
    STEPS.begin();
    STEPS.fillDisk();
    await reaches(runId, 'paused');
    expect((await db.runs.get(runId)).notices).toEqual([
      { kind: 'storage', text: expect.stringContaining('disk is full') },
    ]);
  });

  test('that was cancelled refuses to resume, and keeps no password of the attempt', async () => {
    const runId = await start();
    await STEPS.cancel(runId);
    await expect(runs['run.resume']({ runId, proxyPassword: 'way' })).rejects.toThrow('cancelled');
    expect(await db.privateValues.count()).toBe(0);
  });

  test('that was stopping when the worker was killed has its secrets swept out', async () => {
    const runId = await start();
    await reaches(runId, 'starting');
    await db.runs.update(runId, { status: 'stopping' });
    await recover(db, createSupervisor(), { isNewBrowser: false });
    expect(await gates.settled.promise).toBe(runId);
  });

  test('whose deletion was cut short is gone after the next start', async () => {
    const runId = await start();
    await db.runs.update(runId, { status: 'cancelled', discarding: 'record' });
    await claimBodies(db, runId, [{ hash: 'a' }]);
    await recover(db, createSupervisor(), { isNewBrowser: true });
    expect([await db.runs.count(), await db.storedBodies.count()]).toEqual([0, 0]);
  });

  test('is deleted under the watch that restarts a killed worker', async () => {
    await db.runs.add({ id: 'old', status: 'complete' });
    const counts = [];
    const keepAlive = async (work) => {
      await work;
      counts.push(await db.runs.count());
    };
    await createSupervisor({ keepAlive }).delete('old');
    expect(counts).toEqual([0]);
  });

  afterAll(() => {
    const all = STATUSES.flatMap((from) => TRANSITIONS[from].map((to) => `${from} ${to}`));
    expect(all.filter((transition) => !seen.has(transition))).toEqual([]);
  });
});

test.each([
  ['complete', 'paused'],
  ['cancelled', 'waiting'],
  ['paused', 'running'],
])('a run that is %s cannot become %s', (status, to) => {
  expect(() => move({ status }, to)).toThrow(/cannot become/);
});
