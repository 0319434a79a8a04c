import { expect, test } from 'vitest';
import { withOwnSignIn } from '../../lib/browser/firefox/own-sign-in';

const own = { 'https://app.test': { token: 'one' } };
const all = { ...own, 'https://sso.test': { token: 'two' } };
const options = (items) => ({
  closeDialogs: true,
  sessionStorage: items,
  localStorage: { stamp: 's', items },
});

test.each([
  ['https://app.test/page', own],
  ['https://advert.test/picture.svg', {}],
  ['http://app.test/page', {}],
  ['about:blank', {}],
  [undefined, {}],
])('a frame at %s is given no other origin’s sign-in', (url, items) => {
  expect(withOwnSignIn(options(all), url)).toEqual(options(items));
});
