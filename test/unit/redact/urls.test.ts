import { expect, test } from 'vitest';
import { standInFor } from '../../../lib/capture/redact/stand-in';
import { redactUrl } from '../../../lib/capture/redact/url';
import { TOKEN } from './exchanges';

const ADDRESS = '0x7a3F9c41De08b5276aC1e94B30d8f65A2c17E0b9';
const UUID = '9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d';

test.each([
  '/?access_token=$&page=2',
  '/cb?code=$&state=1',
  '/#id_token=$',
  '/#/route?token=$',
  '/a;jsessionid=$/b?x=1',
  '/(S($))/default.aspx',
  '/f?X-Amz-Signature=$',
  '/?user%5Bpassword%5D=$',
  '/?next=%2Fhome%3Ftoken%3D$%26x%3D1',
  '/reset/$',
  '/accounts/reset/MTI/$/?lang=en',
  '/#/resetPassword/$',
  '/verify-email/$',
  '/magic-link/$',
  '/magic/$',
  '/token/$',
  '/magic/MTI/$',
  '/magic/42/$',
  '/magic/login/$',
  '/magic/token/$',
  '/magic/callback/$',
  '/token/redeem/$',
  '/oauth/token/github/$',
  '/auth/magic/ann/$',
  '/password/resets/$',
  '/password/tokens/$',
  '/password/wijzigen/$',
  '/recovery/codes/$',
  '/invite/teams/$',
  '/unsubscribe/news/$',
  '/password-recovery/$',
  '/en/account/confirm/$',
  '/login?next=%2Finvite%2F$',
])('%s loses its secret and nothing else', (path) => {
  const url = (value: string) => `http://app.test${path.replace('$', value)}`;
  expect(redactUrl(url(TOKEN))).toBe(url(standInFor(TOKEN)));
  expect(redactUrl(redactUrl(url(TOKEN)))).toBe(redactUrl(url(TOKEN)));
});

test.each([
  `/?pageToken=${TOKEN}&cursor=${TOKEN}&next_token=${TOKEN}&id=${TOKEN}`,
  '/?token=abc&code=US&key=name&state=open&session=2024&author=somebody1',
  `/orders/confirm/${TOKEN}`,
  '/ext/recover/sqlite3recover.c',
  '/recover/sqlite3recovery2',
  `/token/${ADDRESS}`,
  `/token/${ADDRESS}/${ADDRESS}?a=1`,
  `/mainnet/token/${ADDRESS}${ADDRESS.slice(-24)}`,
  `/swap?token=${ADDRESS}&outputToken=${ADDRESS}`,
  `/magic/cards/${UUID}`,
  `/api/magic/card/${UUID}/prices`,
  `/token/holders/${UUID}`,
  `/recovery/jobs/${UUID}`,
  `/password/policies/${UUID}`,
  `/presets/${TOKEN}`,
  `/team/magic-string/commit/${TOKEN}`,
  `/kb/disaster-recovery/${TOKEN}`,
  `/kb/how-to-reset-your-router/${TOKEN}`,
  '/docs/recovery/backup-to-s3-from-ec2',
  `/settings/tokens/${TOKEN}`,
  `/reset/${TOKEN}.css`,
  '/reset/how-to-choose-a-password-in-2024',
  '/wiki/@team/a%2520b?q=password&q=1+2&compass=north',
])('%s is left alone', (path) => {
  expect(redactUrl(`http://app.test${path}`)).toBe(`http://app.test${path}`);
});

test.each([
  `/reset/${ADDRESS}`,
  `/password/token/${ADDRESS}`,
  `/token/${ADDRESS.slice(2)}`,
  `/?access_token=${ADDRESS}`,
  `/magic/${UUID}`,
])('%s is no public record', (path) => {
  expect(redactUrl(`http://app.test${path}`)).not.toContain(path.slice(-12));
});

test('an account is dropped', () => {
  expect(redactUrl('https://ann:p%40ss@app.test/a@b')).toBe('https://app.test/a@b');
});
