import { PNG } from 'pngjs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { rawMarkup } from '../../lib/capture/compare/page-text';
import { replay } from '../fixtures/replay';
import { CURSOR, SECRETS, serveSecretiveApp } from '../fixtures/secretive-app';
import { type Server, serve } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { exportedBytes, leaksIn, storedBytes } from './support/leaks';
import { endRecordings, record } from './support/recording';
import { lacks } from './support/system';

let ext: Extension;
let server: Server;

beforeAll(async () => {
  [ext, server] = await Promise.all([launchExtension(), serveSecretiveApp()]);
});
afterEach(() => endRecordings(ext));
afterAll(() => Promise.all([ext.close(), server.close()]));

describe('signing in by hand and going automatic', () => {
  let result: Awaited<ReturnType<typeof signIn>>;

  async function signIn() {
    const { page, runId, saved, shows, versions } = await record(
      ext,
      server.url('/sign-in', 'app.test'),
    );
    await page.type('#secret', SECRETS.password);
    await page.type('#card', SECRETS.card);
    await page.click('#reveal');
    await saved();
    const revealed = (await versions()).at(-1);
    const boxes = await page.$$eval('#secret, #card, #preview', (all) =>
      all.map((it) => it.getBoundingClientRect().toJSON()),
    );
    const afterPicture = await page.$eval('#secret', (field) => [
      field.value,
      getComputedStyle(field).filter,
    ]);
    await page.click('#send');
    await shows('Ann has 3 orders');
    await saved();
    const midway = await storedBytes(ext, { except: ['privateValues'] });
    const midwayPrivate = await storedBytes(ext);
    await ext.send('record.goAutomatic', { runId });
    const ended = await ext.waitForRun(runId);
    return {
      ...ended,
      runId,
      revealed,
      boxes,
      afterPicture,
      midway,
      midwayPrivate,
      versions: await versions(),
    };
  }

  beforeAll(async () => {
    result = await signIn();
  });

  test('no credential is stored, during the run or after it', async () => {
    expect(leaksIn(result.midway, SECRETS)).toEqual([]);
    const { password, cookie, card, bearer } = SECRETS;
    expect(leaksIn(result.midwayPrivate, { password, cookie, card, bearer })).toEqual([]);
    const stored = await storedBytes(ext);
    expect(leaksIn(stored, SECRETS)).toEqual([]);
    expect(leaksIn(stored, { content: 'Ann has 3 orders' })).not.toEqual([]);
  });

  test('no export holds one', async () => {
    const exported = await exportedBytes(ext, result.runId, { withMsi: !lacks('msitools') });
    expect(leaksIn(exported, SECRETS)).toEqual([]);
    expect(leaksIn(exported, { content: 'Ann has 3 orders' }).join()).toMatch(
      /zip0.*zip1.*wacz2.*warc3/,
    );
  });

  test('the requests that carried them are stored, and marked', () => {
    const posts = result.responses.filter(({ method }) => method === 'POST');
    const seen = posts.map(({ url, redacted }) => `${new URL(url).pathname} ${redacted}`);
    expect(seen.sort()).toEqual([
      '/acs true',
      '/api/check true',
      '/api/check true',
      '/session true',
    ]);
  });

  test('content, cursors and signed links survive, and the sign-on host is not stored', () => {
    const text = result.versions.map((version) => version.text).join('\n');
    for (const kept of [
      'admin guide, en route',
      "'/api?token=abc' # the password is admin",
      'Signed page',
      'The report',
      'Second page',
    ]) {
      expect(text).toContain(kept);
    }
    expect(result.entries.map(({ url }) => url)).toContain(
      server.url(`/list?pageToken=${CURSOR}`, 'app.test'),
    );
    expect(leaksIn(result.midwayPrivate, { provider: 'Provider page' })).toEqual([]);
  });

  test('a revealed password and a card number are painted over, in the picture only', async () => {
    const { data, width } = PNG.sync.read(await ext.body(result.revealed.screenshot));
    const colours = ({ x, y }) => {
      const rows = Array.from(
        { length: 24 },
        (_, row) => (Math.ceil(y) + 3 + row) * width + Math.ceil(x) + 2,
      );
      return [
        ...new Set(
          rows.flatMap((start) =>
            Array.from({ length: 250 }, (_, at) => data.readUInt32BE(4 * (start + at))),
          ),
        ),
      ];
    };
    expect(result.boxes.map(colours)).toEqual([[0xff], [0xff], [0xff]]);
    expect(result.afterPicture).toEqual([SECRETS.password, 'none']);
  });

  test('the application still works in a replay, on stand-ins', async () => {
    const [path] = await ext.exportRun(result.runId, 'wacz');
    const player = await replay(ext.browser, path);
    const { url } = result.responses.find((it) => it.url.includes('/home'));
    const before = server.requests.length;
    const frame = await player.open({ url });
    await expect.poll(() => frame.$eval('#out', (it) => it.textContent)).toBe('Ann has 3 orders');
    expect(server.requests).toHaveLength(before);
    await player.close();
  });
});

test('the password "admin" goes from its request and its mirror, and stays in the pages', async () => {
  const { page, shows, stop } = await record(ext, server.url('/weak'), { screenshots: 'off' });
  await page.type('#secret', 'admin');
  await page.keyboard.press('Enter');
  await shows('The admin panel');
  const { versions, responses } = await stop();
  const markup = versions.map(({ snapshot }) => rawMarkup(snapshot.documents[0]));
  expect(markup.slice(0, -1).join()).not.toContain('admin');
  expect(markup.at(-1)).toContain(
    '<p class="admin">The admin panel</p><a href="?do=admin">admin</a>',
  );
  expect(String(responses.find(({ method }) => method === 'POST').requestBody)).toBe('f1=redacted');
});

test.each([true, false])(
  "a start URL's account is used and not kept (rendering: %s)",
  async (render) => {
    const account = { start: `s7art-Pa55-${render}` };
    const url = server.url('/guarded', `ann:${account.start}@${render}.test`);
    const { run, entries } = await ext.crawl(url, { render });
    expect(entries).toMatchObject([
      { outcome: 'captured', url: server.url('/guarded', `${render}.test`) },
    ]);
    expect(leaksIn(await storedBytes(ext), account)).toEqual([]);
    expect(leaksIn(await exportedBytes(ext, run.id), account)).toEqual([]);
  },
);

test.each([true, false])(
  'a cookie that a page echoes is removed (rendering: %s)',
  async (render) => {
    const cookie = `q7Zk2LmX9vB4nR8tW1yC5dF3hJ6${render}`;
    const site = await serve((_, response) =>
      response
        .setHeader('set-cookie', `sid=${cookie}; HttpOnly`)
        .end(`<p title="${cookie}">Hello</p>`),
    );
    const { captures } = await ext.crawl(site.url('/'), { render, depth: 0 });
    await site.close();
    expect(String(await ext.body(captures[0].body))).toContain('Hello');
    expect(leaksIn(await storedBytes(ext), { cookie })).toEqual([]);
  },
);

test('a crawl with screenshots paints over what the server filled in', async () => {
  const { captures } = await ext.crawl(server.url('/settings'), { screenshots: 'all' });
  const { data, width } = PNG.sync.read(await ext.body(captures[0].screenshot));
  const rowAt = (y: number) =>
    new Set(Array.from({ length: 200 }, (_, x) => data.readUInt32BE(4 * (y * width + x + 4))));
  expect([...rowAt(15)]).toEqual([0xff]);
  expect(rowAt(45).size).toBeGreaterThan(2);
  expect(leaksIn(await storedBytes(ext), { card: SECRETS.card })).toEqual([]);
});

test('a private window cannot be recorded', async () => {
  expect(await ext.page.evaluate(() => chrome.extension.isAllowedIncognitoAccess())).toBe(false);
  expect(await ext.page.evaluate(() => chrome.runtime.getManifest().incognito)).toBe('not_allowed');
});
