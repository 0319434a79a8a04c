import 'fake-indexeddb/auto';
import { describe, expect, test, vi } from 'vitest';
import { rawMarkup } from '../../../lib/capture/compare/page-text';
import { snapshotOf } from '../../fixtures/long-pages';
import { createEngine, HOME, links } from '../crawl/engine';
import { newRedactor, TOKEN } from './exchanges';

vi.mock('webextension-polyfill', () => ({ default: { cookies: { getAll: async () => [] } } }));
vi.mock('../../../lib/browser/redirects', () => ({
  watchRedirect: () => ({ failure: async () => undefined, stop() {} }),
}));

test('a plain password stays out of its mirror and of keys once its field is gone', async () => {
  const redactor = await newRedactor();
  const read = (html: string, secrets: string[]) => {
    redactor.learn({ exchanges: [], secrets });
    return rawMarkup(redactor.snapshot(snapshotOf(html)).documents[0]);
  };
  read('<p data-typed="admin"><input type="password" name="x7"></p>', ['admin']);
  const later = (typed: string) => `<p data-typed="${typed}" data-role="admin">admin</p>`;
  expect(read(later('admin'), [])).toBe(later('redacted'));
  expect(redactor.key(`${HOME}/?user=admin&x7=admin`)).toBe(`${HOME}/?user=admin&x7=redacted`);
});

test('an address whose secret is learnt later is stored without it, and still visited whole', async () => {
  const pages = {
    [`/?from=${TOKEN}`]: links(['/a', `/b/${TOKEN}`, `/c/${TOKEN}`]),
    '/a': `<meta name="csrf-token" content="${TOKEN}">${links([`/c/${TOKEN}`])}`,
  };
  const engine = createEngine((path) => pages[path] ?? `<p>${path.length}</p>`);
  const { run } = await engine.crawl({ maxPages: 2, concurrency: 1 }, [`${HOME}/?from=${TOKEN}`]);
  const tables = ['runs', 'startLists', 'sites', 'entries', 'captures', 'responses', 'log'];
  for (const name of tables) {
    expect(JSON.stringify(await engine.db.table(name).toArray())).not.toContain(TOKEN);
  }

  await engine.runs['run.resume']({ runId: run.id, settings: { maxPages: 10 }, unattended: true });
  const resumed = await engine.result(run.id);
  expect(engine.requests).toEqual(expect.arrayContaining([`/b/${TOKEN}`, `/c/${TOKEN}`]));
  expect(resumed.run.counts).toMatchObject({ queued: 0, captured: resumed.entries.length });
  expect(await engine.db.privateValues.count()).toBe(0);
});

describe('once a run has ended and its secrets are gone', () => {
  const SIGNED = `/file?token=${TOKEN}`;
  const resume = async (engine, runId) => {
    engine.requests.length = 0;
    await engine.runs['run.resume']({ runId, settings: { maxPages: 10 }, unattended: true });
    return engine.result(runId);
  };
  const stopAfterOnePage = async (engine, urls?) => {
    const runId = await engine.start({ concurrency: 1, delay: 60_000 }, urls);
    await engine.until(async () => (await engine.db.runs.get(runId)).counts.captured === 1);
    await engine.runs['run.stop']({ runId });
    await engine.result(runId);
    await engine.db.runs.update(runId, { 'settings.delay': 0 });
    return runId;
  };
  const reasonsOf = ({ entries }) => entries.flatMap(({ reason }) => reason ?? []);

  test('resuming sends no stand-in for a queued link or a start URL', async () => {
    const engine = createEngine((path) => (path === '/' ? links([SIGNED, '/plain']) : path));
    const runId = await stopAfterOnePage(engine, [`${HOME}/`, `http://other.test${SIGNED}`]);
    expect(reasonsOf(await resume(engine, runId))).toEqual(Array(2).fill('secret-discarded'));
    expect(engine.requests).toEqual(['/plain']);
  });

  test('a page that links to it again makes the address usable again', async () => {
    const engine = createEngine((path) => links(path === '/' ? [SIGNED, '/plain'] : [SIGNED]));
    expect(reasonsOf(await resume(engine, await stopAfterOnePage(engine)))).toEqual([]);
    expect(engine.requests).toEqual(['/plain', SIGNED]);
  });

  test('retrying sends no stand-in for a secret that became known after the address', async () => {
    const pages = {
      '/': links(['/a', `/b/${TOKEN}`]),
      '/a': `<meta name="csrf-token" content="${TOKEN}">`,
    };
    const engine = createEngine((path) => pages[path] ?? new Response('', { status: 500 }));
    const { run, entries } = await engine.crawl({ retries: 0, concurrency: 1 });
    engine.requests.length = 0;
    await engine.runs['run.requeue']({ runId: run.id, keys: entries.map(({ key }) => key) });
    expect(reasonsOf(await engine.result(run.id))).toEqual(['secret-discarded']);
    expect(engine.requests).toEqual([]);
  });
});
