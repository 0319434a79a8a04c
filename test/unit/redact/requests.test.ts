import { describe, expect, test } from 'vitest';
import { standInFor } from '../../../lib/capture/redact/stand-in';
import { bytes, plain, redacted, redactedLater, TOKEN, text } from './exchanges';

const PASSWORD = `pä$s "w0rd"&<it's>/+`;

const bodies = {
  form: (name: string, value: string) => `${new URLSearchParams({ u: 'ann', [name]: value })}`,
  json: (name: string, value: string) => JSON.stringify({ u: 'ann', in: { [name]: value } }),
  multipart: (name: string, value: string) =>
    `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n--b--\r\n`,
};

describe.each(Object.entries(bodies))('as %s', (_, body) => {
  test.each([
    ['password', 'admin', []],
    ['x7', 'admin', ['admin']],
    ['x7', PASSWORD, [PASSWORD]],
    ['otp', '492817', []],
    ['__RequestVerificationToken', TOKEN, []],
    ['SAMLResponse', 'PHNhbWxwOlJlc3BvbnNl+Pg/xmlucz0idXJuOm9hc2lz==', []],
  ])('%s=%s is removed', async (name, value, typed) => {
    const stored = await redacted({ requestBody: bytes(body(name, value)) }, typed);
    expect(text(stored.requestBody)).toMatch(/redacted/);
    expect(text(stored.requestBody).replace(/redacted\w*/, 'x')).toBe(body(name, 'x'));
    expect(stored.redacted).toBe(true);
  });
});

test('credential headers go, and their values with them', async () => {
  const [cookie, bearer] = [TOKEN, [...TOKEN].reverse().join('')];
  const stored = await redacted({
    requestHeaders: [
      ['Cookie', `lang=en; x=${cookie}`],
      ['Authorization', `Bearer ${bearer}`],
      ['Accept', '*/*'],
    ],
    headers: [
      ['Set-Cookie', 'a=b'],
      ['Location', `/next?sid=${TOKEN}9`],
    ],
    mimeType: 'text/plain',
    body: bytes(`en ${cookie} ${bearer}`),
  });
  expect(stored.requestHeaders).toEqual([['Accept', '*/*']]);
  expect(stored.headers).toEqual([['Location', `/next?sid=${standInFor(`${TOKEN}9`)}`]]);
  expect(text(stored.body)).toBe(`en ${standInFor(cookie)} ${standInFor(bearer)}`);
});

describe('a request', () => {
  const json = (value: string) => JSON.stringify({ user: 'ann', password: value, n: 1 });
  const form = (name: string) => (value: string) => `${new URLSearchParams({ [name]: value })}`;

  test.each([
    ['JSON in a form field', 'admin', (it) => `a=1&data=${encodeURIComponent(json(it))}&b=2`],
    ['JSON in a JSON string', 'admin', (it) => JSON.stringify({ variables: json(it) })],
    ['JSON in a part', 'admin', (it) => `--b\r\nX: y; name="in"\r\n\r\n${json(it)}\r\n--b--`],
    ['a numbered message', 'admin', (it) => `42["login",${json(it)}]`],
    ['a list that starts with a number', 'admin', (it) => `[1,${json(it)}]`],
    ['a wrapped value', 'admin', (it) => `{"password":{"value":"${it}"},"a":{"value":"b"}}`],
    ['a key and a value', 'admin', (it) => `[{"key":"password","value":"${it}"}]`],
    ['a SAML response in lines', `${TOKEN}\r\n${TOKEN}`, form('SAMLResponse')],
    ['a WS-Federation result', '<t:Token xmlns:t="urn:a">signed</t:Token>', form('wresult')],
    ['an anti-forgery field with a longer name', TOKEN, form('csrf_test_name')],
  ])('loses the secret of %s, and nothing else', async (_, secret, body) => {
    const { requestBody } = await redactedLater({ requestBody: bytes(body(secret)) });
    expect(plain(text(requestBody))).toBe(body('X'));
  });

  test.each([
    ['X-Authorization', `Token ${TOKEN}`, 'Token X'],
    ['Authentication', TOKEN, 'X'],
    ['X-Api-Key', 'short-key', 'X'],
    ['X-CSRF-Token', 'Required', 'Required'],
    ['WWW-Authenticate', 'Bearer realm="api"', 'Bearer realm="api"'],
  ])('with the header %s: %s keeps %s', async (name, value, kept) => {
    const { requestHeaders } = await redactedLater({ requestHeaders: [[name, value]] });
    expect(plain(requestHeaders[0][1])).toBe(kept);
  });

  test('gives away an API key that it sends as a user name', async () => {
    const requestHeaders = [['Authorization', `Basic ${btoa(`${TOKEN}:`)}`]];
    expect(plain(text((await redactedLater({ requestHeaders, body: bytes(TOKEN) })).body))).toBe(
      'X',
    );
  });
});
