import 'fake-indexeddb/auto';
import { describe, expect, test, vi } from 'vitest';
import { Slots } from '../../../cli/fleet/slots';
import { HOME, links, redirect } from '../crawl/engine';
import { createFleet } from './fleet';

vi.mock('webextension-polyfill', () => ({ default: { cookies: { getAll: async () => [] } } }));
vi.mock('../../../lib/browser/redirects', () => ({
  watchRedirect: () => ({ failure: async () => undefined, stop() {} }),
}));

const FORM = '<form method="post" action="/ask"><input name="q" value="a"></form>';
const SIGN_IN = '<title>Sign in</title><form method="post"><input type="password"></form>';

const resume = ({ coordinator }, runId) =>
  coordinator.runs['run.resume']({ runId, unattended: true }).then(() => coordinator.result(runId));

test('no order is placed ahead of a free tab, so a later label can still stop it', async () => {
  const pages = { '/': links(['/a', '/x?n=7']), '/a': '<a href="/x?n=7">Sign out</a>' };
  const fleet = createFleet((path) => pages[path], {
    names: ['a'],
    async assign({ isStart }) {
      const { db, until } = fleet.coordinator;
      // The second page outlasts the storing of the first, which would free a spare place.
      await until(async () => isStart || (await db.captures.count()) > 0);
      return 'a';
    },
  });
  const { outcomes } = await fleet.coordinator.result(await fleet.start());
  expect(outcomes).toEqual({ '/': 'captured', '/a': 'captured', '/x?n=7': 'sign-out' });
  expect(fleet.orders.map(({ target }) => target.url)).toEqual([`${HOME}/`, `${HOME}/a`]);
});

test('a job that a worker took with no tab free waits for one, and is told so', async () => {
  const slots = new Slots();
  const first = Promise.withResolvers();
  const work = vi.fn(() => first.promise);
  const jobs = [slots.use(work), slots.use(work)];
  expect(work.mock.calls).toEqual([[false]]);
  first.resolve();
  await Promise.all(jobs);
  expect(work.mock.calls).toEqual([[false], [true]]);
});

test('a worker found signed out has its pages queued again, those already skipped too', async () => {
  const signedIn = new Set();
  const fleet = createFleet(
    (path, worker) => {
      if (path === '/') return links(['/first', '/public']);
      if (path === '/login') return SIGN_IN;
      if (path === '/public') return links(['/second']);
      return signedIn.has(worker) ? `<p>${path}</p>` : redirect('/login');
    },
    {
      async assign({ target: { url }, runId }) {
        const { db, until } = fleet.coordinator;
        // At first no worker can see the private pages, so one of them is skipped.
        if (url.endsWith('/public')) {
          await until(async () => (await db.runs.get(runId)).counts.skipped === 1);
          signedIn.add('b');
        }
        return 'a';
      },
    },
  );
  const runId = await fleet.start();
  const { run, outcomes } = await fleet.coordinator.result(runId);
  expect(run.notices[0].text).toContain('Worker a is not signed in');
  expect(outcomes).toMatchObject({ '/first': 'queued', '/second': 'queued' });

  signedIn.add('a');
  expect((await resume(fleet, runId)).run.counts).toMatchObject({ captured: 4, skipped: 0 });
});

describe('a POST', () => {
  const posts = ({ requests }) => requests.filter((it) => it.startsWith('POST'));

  /** `first` is who gets the POST's first order. Its answer never comes on that try. */
  async function startWithPost(first) {
    const isFirst = () => fleet.orders.filter(({ isSentOnce }) => isSentOnce).length === 1;
    const never = Promise.withResolvers().promise;
    const fleet = createFleet((path) => (path === '/' ? FORM : isFirst() ? never : 'Answer'), {
      assign: ({ isSentOnce }) => (isSentOnce && isFirst() ? first : 'a'),
    });
    const runId = await fleet.start({ submitForms: 'all' });
    await fleet.coordinator.until(() => fleet.orders.length > 1);
    return { fleet, runId };
  }

  test('that was only queued when the coordinator was killed is sent once', async () => {
    const { fleet, runId } = await startWithPost(undefined);
    await fleet.kill(runId);
    expect((await resume(fleet, runId)).outcomes['/ask']).toBe('captured');
    expect(posts(fleet)).toEqual(['POST /ask']);
  });

  test.each([
    ['stays', () => {}],
    ['is emptied', (objects) => objects.clear()],
  ])('that had left by then is not sent again, when the store %s', async (_, change) => {
    const { fleet, runId } = await startWithPost('a');
    await fleet.coordinator.until(() => posts(fleet).length > 0);
    await fleet.kill(runId);
    change(fleet.objects);
    expect((await resume(fleet, runId)).outcomes['/ask']).toBe('network-error');
    expect(posts(fleet)).toEqual(['POST /ask']);
  });

  test('whose job ended with no worker having claimed it is ordered again', async () => {
    const { fleet, runId } = await startWithPost('one that drops it');
    expect((await fleet.coordinator.result(runId)).outcomes['/ask']).toBe('captured');
    expect(posts(fleet)).toEqual(['POST /ask']);
  });
});
