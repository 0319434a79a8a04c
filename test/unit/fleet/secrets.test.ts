import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { Redactor } from '../../../lib/capture/redact/redactor';
import { removeLateSecrets } from '../../../lib/export/late-secrets';
import { fromPacket } from '../../../lib/fleet/packet';
import { newKeyPair, seal, unseal } from '../../../lib/fleet/seal';
import { SecretTeller } from '../../../lib/fleet/worker/secret-teller';
import { readBody } from '../../../lib/store/bodies';
import { Database } from '../../../lib/store/database';
import { createEngine, links } from '../crawl/engine';
import { createFleet } from './fleet';

vi.mock('webextension-polyfill', () => ({ default: { cookies: { getAll: async () => [] } } }));
vi.mock('../../../lib/browser/redirects', () => ({
  watchRedirect: () => ({ failure: async () => undefined, stop() {} }),
}));

const SHORT = 'x7Kp2q9Z';

const spellingsOf = (secret) => [
  secret,
  encodeURIComponent(secret),
  Buffer.from(secret).toString('hex'),
  ...['', 'a', 'ab'].map((before) => Buffer.from(`${before}${secret}!`).toString('base64')),
];

/** The first page shows the secret, and only the second says what it is. */
const siteWith =
  (secret, more = []) =>
  (path) =>
    path === '/'
      ? `<title>${secret}</title><p>Kept ${spellingsOf(secret).join(' ')}</p>${links(['/form', ...more])}`
      : `<input type="password" value="${secret}">`;

async function storedTexts(db) {
  const rows = await Promise.all([db.captures, db.responses].map((it) => it.toArray()));
  const bodies = await Promise.all(rows.flat().map(({ body }) => readBody(db, body)));
  return [...rows[0].map(({ title }) => title), ...bodies.map((it) => String(Buffer.from(it)))];
}

test.each([
  SHORT,
  'w8Er3Ty6Ui1Op4As7Df2',
  'k9Zr/4mW+p1Lx7Qc3Vb==',
  'pä$s w0rd!',
  '4111111111111111',
])('%s, which another worker learns later, goes as it does in one browser', async (secret) => {
  const alone = createEngine(siteWith(secret));
  await alone.crawl();
  const fleet = createFleet(siteWith(secret), { assign: ({ isStart }) => (isStart ? 'a' : 'b') });
  await fleet.coordinator.result(await fleet.start());

  const texts = await storedTexts(fleet.coordinator.db);
  expect(texts).toEqual(await storedTexts(alone.db));
  expect(texts.join()).toContain('Kept');
  expect(spellingsOf(secret).filter((it) => texts.join().includes(it))).toEqual([]);
  expect(JSON.stringify(fleet.orders)).not.toContain(secret);
  const inStore = JSON.stringify(await Promise.all(fleet.written.map(fromPacket)));
  expect(inStore).toContain('"secrets":{"from"');
  expect(inStore).not.toContain('digest');
});

test.each([
  ['exported', ({ db }, runId) => removeLateSecrets(db, runId, {})],
  ['stopped', ({ runs, result }, runId) => runs['run.stop']({ runId }).then(() => result(runId))],
])('it goes when the run of a killed coordinator is %s', async (_, finish) => {
  const assign = ({ target }) => (target.url.endsWith('/never') ? undefined : 'a');
  const fleet = createFleet(siteWith(SHORT, ['/never']), { assign });
  const runId = await fleet.start();
  await fleet.coordinator.until(async () => (await fleet.coordinator.db.captures.count()) === 2);
  await fleet.kill(runId);
  const { db } = fleet.coordinator;
  expect((await storedTexts(db)).join()).toContain(SHORT);
  expect(JSON.stringify(await db.privateValues.toArray())).not.toContain(SHORT);
  await finish(fleet.coordinator, runId);
  expect((await storedTexts(db)).join()).not.toContain(SHORT);
});

test('a password that a worker was given goes from its first page', async () => {
  const fleet = createFleet(() => `<p>Kept ${SHORT}</p>`, {
    accounts: [`http://ada:${SHORT}@site.test/`],
  });
  await fleet.coordinator.result(await fleet.start());
  expect((await storedTexts(fleet.coordinator.db)).join()).toContain('Kept redacted');
});

test('a worker tells each secret until that succeeds, and none made from its password', async () => {
  const redactor = await Redactor.load(new Database(crypto.randomUUID()), 'run');
  const keys = await newKeyPair();
  const teller = new SecretTeller(redactor, [SHORT], keys.publicKey);
  const deliver = vi.fn().mockRejectedValueOnce(new Error('full'));
  redactor.learn({ exchanges: [], secrets: [btoa(`ada:${SHORT}`), 'hunter2'] });
  await expect(teller.tell(deliver)).rejects.toThrow('full');
  await teller.tell(deliver);
  expect(await unseal(deliver.mock.lastCall[0], keys)).toEqual({
    fingerprints: [],
    words: ['hunter2'],
  });
  await teller.tell(deliver);
  expect(deliver).toHaveBeenLastCalledWith();
});

test('what is sealed for one key is not read with another', async () => {
  const sealed = await seal(SHORT, (await newKeyPair()).publicKey);
  await expect(unseal(sealed, await newKeyPair())).rejects.toThrow();
});
