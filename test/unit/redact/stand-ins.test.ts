import { expect, test } from 'vitest';
import { standInFor } from '../../../lib/capture/redact/stand-in';
import { looksRandom } from '../../../lib/capture/redact/values';
import { sha256 } from '../../../lib/store/bodies';
import { bytes, exchangeOf, newRedactor, TOKEN, text } from './exchanges';

test('a token keeps its length and alphabet, and a password tells nothing', () => {
  expect(standInFor(TOKEN)).toMatch(/^redacted\w{16}$/);
  expect(standInFor('9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d')).toMatch(/^0{8}-[\da-f]{4}(-0+){3}$/);
  expect(standInFor('correct horse battery staple')).toBe('redacted');
});

test('a JWT still names its user, and never expires', () => {
  const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const jwt = `${part({ alg: 'HS256' })}.${part({ name: 'Zoë', exp: 1, sid: 'x' })}.${TOKEN}`;
  const [, payload = '', signature] = standInFor(jwt).split('.');
  const claims = JSON.parse(Buffer.from(payload, 'base64url').toString());
  expect(claims).toEqual({ redacted: true, name: 'Zoë', exp: 4_102_444_800, sid: 'redacted' });
  expect(signature).not.toBe(TOKEN);
});

test('a token is the same in the reply that gave it and in the request that used it', async () => {
  const redactor = await newRedactor();
  const reply = exchangeOf({ body: bytes(`{"accessToken": "${TOKEN}"}`) });
  redactor.learn({ exchanges: [reply] });
  const { accessToken } = JSON.parse(text(redactor.exchange(reply).body));
  expect(accessToken).not.toBe(TOKEN);
  expect(redactor.url(`http://app.test/f/${TOKEN}`)).toBe(`http://app.test/f/${accessToken}`);
});

test('nearly all generated tokens look random, and names do not', () => {
  const tokens = Array.from({ length: 2000 }, (_, seed) => sha256(bytes(String(seed))));
  const names = [
    'getElementsByTagName',
    'annual-report-2024-final',
    'Europe/Amsterdam',
    'XMLHttpRequestUpload',
  ];
  expect(names.filter(looksRandom)).toEqual([]);
  return Promise.all(tokens).then((hashes) => {
    const made = hashes.map((hash) => Buffer.from(hash, 'hex').toString('base64url').slice(0, 22));
    expect(made.filter((token) => !looksRandom(token)).length).toBeLessThan(6);
  });
});
