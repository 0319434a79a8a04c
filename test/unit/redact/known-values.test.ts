import 'fake-indexeddb/auto';
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KnownSecrets } from '../../../lib/capture/redact/known-secrets';
import { standInFor } from '../../../lib/capture/redact/stand-in';
import { readBody, sha256 } from '../../../lib/store/bodies';
import { claimBodies } from '../../../lib/store/body-claims';
import { Database } from '../../../lib/store/database';
import { packBody } from '../../../lib/store/pack';
import { bytes, exchangeOf, newRedactor, TOKEN, text } from './exchanges';

test('a known value is found in each encoding', async () => {
  const secret = fc.string({ unit: 'grapheme', minLength: 4 }).map((it) => `Pw1-${it}-9z`);
  const property = fc.property(secret, fc.string({ maxLength: 5 }), (value, before) => {
    const known = new KnownSecrets();
    known.add(value);
    const buffer = Buffer.from(`${before}${value}!`);
    const forms = [
      value,
      encodeURIComponent(value),
      encodeURIComponent(encodeURIComponent(value)),
      `${new URLSearchParams({ a: value })}`,
      JSON.stringify(value),
      ...(['base64', 'base64url', 'hex'] as const).map((encoding) => buffer.toString(encoding)),
    ];
    expect(forms.filter((form) => known.find(`..${form}..`).length === 0)).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('it is taken out of earlier records, and a body that another run uses stays for it', async () => {
  const db = new Database(randomUUID());
  const redactor = await newRedactor(db);
  const early = redactor.exchange(
    exchangeOf({ url: `http://app.test/${TOKEN}`, body: bytes(`["${TOKEN}"]`) }),
  );
  const body = early.body as Uint8Array<ArrayBuffer>;
  const hash = await sha256(body);
  const packed = await packBody(hash, body, early.mimeType);
  for (const runId of ['run', 'other']) await claimBodies(db, runId, [packed]);
  await db.responses.add({ ...early, runId: 'run', captureId: 1, body: hash, size: body.length });
  await db.log.add({ runId: 'run', at: 0, level: 'info', text: early.url });

  redactor.learn({ exchanges: [exchangeOf({ requestHeaders: [['X-Api-Key', TOKEN]] })] });
  await redactor.flush();

  const [response] = await db.responses.toArray();
  expect(JSON.stringify([response, await db.log.toArray()])).not.toContain(TOKEN);
  expect(response?.redacted).toBe(true);
  expect(text(await readBody(db, response?.body ?? ''))).toBe(`["${standInFor(TOKEN)}"]`);
  expect(await db.bodyClaims.filter((use) => use.hash === hash).toArray()).toMatchObject([
    { runId: 'other', hash },
  ]);
  expect(await readBody(db, hash)).toEqual(body);
});
