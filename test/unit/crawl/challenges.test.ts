import { expect, test } from 'vitest';
import { accountFor } from '../../../lib/crawl/connection/accounts';
import { Challenges } from '../../../lib/crawl/connection/challenges';

const START = 'http://ada:s%40fe@app.test/';
const ACCOUNT = { username: 'ada', password: 's@fe' };

function challenges(proxy = '') {
  const all = new Challenges(
    { proxy, proxyUser: 'bob' },
    { startUrls: [START], proxyPassword: 'way' },
  );
  return (requestId, more = {}) =>
    all.answer({
      requestId,
      url: 'http://app.test/',
      from: 'site',
      host: 'app.test',
      port: 80,
      isOurs: true,
      ...more,
    });
}

test('an account is for its own origin, and for that one upgraded to HTTPS', () => {
  expect(accountFor('https://app.test/page', [START])).toEqual(ACCOUNT);
  for (const url of [
    'http://app.test:81/',
    'http://sub.app.test/',
    'http://app.test.other.test/',
  ]) {
    expect(accountFor(url, [START])).toBeUndefined();
  }
  expect(accountFor('http://app.test/', [START.replace('http', 'https')])).toBeUndefined();
  expect(accountFor('http://app.test/', ['http://app.test/@ada'])).toBeUndefined();
});

test("the user's own tabs get the run's proxy account, but not a site's", () => {
  const answer = challenges('Proxy.test:3128');
  const fromProxy = { from: 'proxy', host: 'proxy.test', port: 3128, isOurs: false };
  expect(answer('1', { isOurs: false })).toBeUndefined();
  expect(answer('2', fromProxy)).toEqual({ username: 'bob', password: 'way' });
  expect(answer('3', { ...fromProxy, port: 8080, isOurs: true })).toBeUndefined();
});

test('a password that was refused at the first try is not sent again', () => {
  const answer = challenges();
  expect(['1', '1', '2'].map((id) => answer(id))).toEqual([ACCOUNT, undefined, undefined]);
});

test('a password that has worked outlasts a forbidden page, but not a long row of refusals', () => {
  const answer = challenges();
  answer('accepted');
  const sent = Array.from(
    { length: 7 },
    (_, id) => [answer(id), answer(id)].filter(Boolean).length,
  );
  expect(sent).toEqual([1, 1, 1, 1, 1, 0, 0]);
});
