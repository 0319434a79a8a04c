import { expect, test } from 'vitest';
import { fingerprintsOf, recogniser } from '../../../lib/fleet/fingerprints';

const [SHORT, LONG, BASE64] = ['Ab3xK9pQ2z7w', 'w8Er3Ty6Ui1Op4As7Df2', 'k9Zr/4mW+p1Lx7Qc3Vb'];

test.each([
  [SHORT, `key ${SHORT} here`],
  [LONG, `<p id="user-${LONG}_row">`],
  [LONG, `/files/x${LONG}/a`],
  [BASE64, `?next=${encodeURIComponent(BASE64)}`],
  [BASE64, '"k9Zr\\/4mW\\u002Bp1Lx7Qc3Vb"'],
  [BASE64, BASE64.replace('+', '&#43;')],
])('%s is recognised in %s', async (secret, text) => {
  const fingerprints = await fingerprintsOf([SHORT, LONG, `${BASE64}==`], [], 'run');
  expect(fingerprints.join()).not.toContain(secret);
  expect((await recogniser(fingerprints, 'run'))(text)).toEqual([secret]);
  expect((await recogniser(fingerprints, 'another run'))(text)).toEqual([]);
});

test('what could be guessed from its hash has no fingerprint', async () => {
  const password = 'Summer2027a1b';
  const secrets = [
    password,
    btoa(`ada:${password}`),
    'a1b2c3d4e5f6',
    '4111111111111111',
    'x7Kp2q9Z',
  ];
  expect(await fingerprintsOf(secrets, [password], 'run')).toEqual([]);
});
