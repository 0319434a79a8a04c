import { expect, test } from 'vitest';
import { standInFor } from '../../../lib/capture/redact/stand-in';
import { bytes, redacted, TOKEN, text } from './exchanges';

async function stored(query: string, script: string) {
  const url = `http://app.test/session${query}`;
  const parts = { url, kind: 'script', mimeType: 'text/javascript', body: bytes(script) } as const;
  return text((await redacted(parts)).body);
}

test.each([
  ['?callback=jQuery3_1', 'jQuery3_1({"access_token":"$"});'],
  ['', `/**/ typeof cb === 'function' && cb({ "user": {"csrfToken": "$"} });`],
  ['', 'app.sessions([{"link":"https:\\/\\/app.test\\/reset\\/$"}])'],
  ['?jsonp=done', "done({token: '$'})"],
  ['?callback=cb', String.raw`cb({"note":"a \" :) b","token":"$"})`],
  ['?callback=cb', `cb({ // it's (not) done :)\n at: Date(1), token: '$'})`],
  ['?callback=cb', 'cb({"page":1});\ncb({"token":"$"});'],
  ['?callback=cb', 'cb({"token":"$", "cut off'],
])('the reply %s %s loses its token', async (query, script) => {
  expect(await stored(query, script.replace('$', TOKEN))).toBe(
    script.replace('$', standInFor(TOKEN)),
  );
});

test.each([
  ['', 'register({"name":"a"}); const example = {"token": "$"};'],
  ['?callback=cb', `cb({"token":null}); load("$");`],
  ['?callback=cb', `cb({"page":1}); const token = '$';`],
  ['?callback=cb', 'try { cb([1]) } catch (e) { report({"secret": "$"}) }'],
])('the code after the call in %s %s is content', async (query, script) => {
  expect(await stored(query, script.replace('$', TOKEN))).toBe(script.replace('$', TOKEN));
});
