import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rawMarkup } from '../../../lib/capture/compare/page-text';
import { PART_BYTES } from '../../../lib/capture/redact/edits';
import { standInFor } from '../../../lib/capture/redact/stand-in';
import { snapshotOf } from '../../fixtures/long-pages';
import {
  bytes,
  exchangeOf,
  newRedactor,
  page,
  plain,
  redacted,
  redactedLater,
  TOKEN,
  text,
} from './exchanges';

const JWT = `eyJhbGciOiJIUzI1NiJ9.eyJuYW1lIjoiYW5uIn0.${TOKEN}`;

test.each([
  '<input value="$" type=hidden name=csrfmiddlewaretoken>',
  "<meta content='$' name='csrf-token'>",
  '<a href="/x?a=1&amp;sectok=$&amp;b=2">x</a>',
  '<body data-csrf="$">',
  '<a href="https://app.test/password/reset/$">x</a>',
  '<script>next = "\\/invite\\/$"</script>',
  '<textarea name="api_key">\n$\n</textarea>',
  '<TEXTAREA rows=2 aria-label="Access token">$</TEXTAREA>',
  '<script>window.app = {csrfToken: "$"}</script>',
])('%s loses its token, served or rendered', async (html) => {
  const [before = '', after] = [TOKEN, standInFor(TOKEN)].map((it) => html.replace('$', it));
  expect(text((await redacted({ ...page, body: bytes(before) })).body)).toBe(after);
  expect((await newRedactor()).snapshot(snapshotOf(before)).documents.map(rawMarkup)).toEqual([
    after,
  ]);
});

test('a textarea loses a key or codes of several lines', async () => {
  const html = (key: string, codes: string) =>
    `<textarea name=private_key>${key}</textarea><textarea id=recovery-codes>${codes}</textarea>`;
  const key = `-----BEGIN PRIVATE KEY-----\r\n${TOKEN}\r\n-----END PRIVATE KEY-----`;
  const { body } = await redacted({ ...page, body: bytes(html(key, '1234 5678\n8765 4321')) });
  expect(text(body)).toBe(html('redacted', 'redacted'));
});

test.each([
  [page, `<textarea name=comment>${TOKEN}</textarea> <p>Open /reset/${TOKEN}</p>`],
  [page, '<textarea placeholder="Never include your password">The printer is down</textarea>'],
  [page, '<textarea name=email_forgot_password>Follow the link below.</textarea>'],
  [page, `<script>html = '<textarea name="password">' + typed + '</textarea>'</script>`],
  [{ kind: 'script', mimeType: 'text/javascript' }, `define({token: "${TOKEN}"})`],
  [{ kind: 'script' }, 'Search.setIndex({"token": [[1, "index-20"]], "password": "module-pwd2"})'],
  [page, `<pre>GET /?token=${TOKEN}\n{"access_token": "${TOKEN}"}</pre> admin <b class="admin">`],
  [page, '<a href="?token=abc">The password is "swordfish1"</a>'],
  [{ kind: 'script', mimeType: 'text/javascript' }, `const token = "${TOKEN}";`],
  [{ kind: 'document', mimeType: 'text/x-python' }, 'password = "swordfish1"'],
  [{}, `{"password":"Passwort:","token":"identifier","nextPageToken":"${TOKEN}","key":"${TOKEN}"}`],
  [{}, '{"token":"0x7a3F9c41De08b5276aC1e94B30d8f65A2c17E0b9"}'],
  [{}, `{"openapi":"3.0.0","example":{"token":"${TOKEN}"}}`],
] as const)('content is kept exactly: %j %s', async (parts, content) => {
  const body = bytes(content);
  const stored = await redacted({ ...parts, body }, ['admin']);
  expect(stored.body).toBe(body);
  expect(stored.redacted).toBeUndefined();
});

test('every byte around a secret stays, in any encoding', async () => {
  const redactor = await newRedactor();
  redactor.learn({ exchanges: [], secrets: [TOKEN] });
  const property = fc.property(fc.uint8Array(), fc.uint8Array(), (before, after) => {
    const around = (value: string) => Uint8Array.from([...before, ...bytes(value), ...after]);
    const { body } = redactor.exchange(exchangeOf({ ...page, body: around(TOKEN) }));
    expect(body).toEqual(around(standInFor(TOKEN)));
  });
  fc.assert(property, { seed: 3 });
});

test('a large file loses a known value wherever it stands', async () => {
  const file = (value: string) => `${' '.repeat(PART_BYTES - 10)}${value} ${value}`;
  const parts = { kind: 'document', mimeType: 'text/csv', body: bytes(file(TOKEN)) } as const;
  expect(text((await redacted(parts, [TOKEN])).body) === file(standInFor(TOKEN))).toBe(true);
});

test('a password outside ASCII that a body gives away is known as it reads', async () => {
  const redactor = await newRedactor();
  const body = bytes('<input type="password" value="пä€s w0rd!"> пä€s w0rd!');
  const stored = redactor.exchange(exchangeOf({ ...page, body }));
  expect(text(stored.body)).toBe('<input type="password" value="redacted"> redacted');
  expect(redactor.text(`пä€s w0rd! ${encodeURIComponent('пä€s w0rd!')}`)).toBe('redacted redacted');
});

test('JSON keeps its layout and big numbers', async () => {
  const json = (value: string) =>
    `{ "id": 12345678901234567890,\n "a\\"": "\\\\", "refresh_token": "${value}" }`;
  expect(text((await redacted({ body: bytes(json(TOKEN)) })).body)).toBe(json(standInFor(TOKEN)));
});

test('a short password goes from attributes that mirror it, and stays in the text', async () => {
  const redactor = await newRedactor();
  redactor.learn({ exchanges: [], secrets: ['admin'] });
  const html = (value: string) => `<p class="admin" data-typed="${value}">admin</p>`;
  expect(redactor.snapshot(snapshotOf(html('admin'))).documents.map(rawMarkup)).toEqual([
    html('redacted'),
  ]);
});

describe('a response', () => {
  test.each([
    ['{"token":"Bearer $"}', TOKEN, {}, []],
    ['{"tokens":{"access":"$"}}', TOKEN, {}, []],
    ['data: {"token":"$"}\n\n', TOKEN, { mimeType: 'text/event-stream' }, []],
    ['<script>csrf = `$`</script>', TOKEN, page, []],
    ['<script>localStorage.setItem("token", "$")</script>', TOKEN, page, []],
    ['<script>JSON.parse("{\\"accessToken\\":\\"$\\"}")</script>', TOKEN, page, []],
    ['<p data-props="{&#34;csrfToken&#34;:&#34;$&#34;}">', TOKEN, page, []],
    ['{"accessToken":{"value":"$"}}', TOKEN, {}, []],
    ['{"backup_codes":["$"]}', '8f3k-29dk-11aa', {}, []],
    ['{"card_number":"$"}', '4111 1111 1111 1111', {}, []],
    ['{"private_key":"$"}', '-----BEGIN PRIVATE KEY-----\\nMIIE', {}, []],
    ['{"user":"admin","password":"$"}', 'admin', {}, ['admin']],
    ['<p data-was="$">hunter22 $</p>', 'hunter2', page, ['hunter2']],
  ])('%s loses %s', async (body, secret, parts, typed) => {
    const result = await redactedLater(
      { ...parts, body: bytes(body.replaceAll('$', secret)) },
      typed,
    );
    expect(plain(text(result.body))).toBe(body.replaceAll('$', 'X'));
  });

  test.each([
    [`${JWT}\n`, { mimeType: 'text/plain' }, false],
    [`<script>start("${JWT}")</script>`, page, false],
    [`<pre>An example: ${JWT}</pre>`, page, true],
  ])('%s keeps its JWT only as shown text', async (body, parts, isKept) => {
    const result = await redactedLater({ ...parts, body: bytes(body) });
    expect(text(result.body).includes(TOKEN)).toBe(isKept);
  });

  test.each([
    'k9&#43;Lm/2x=Q7&#34;',
    'k9+Lm/2x=Q7&#34;',
    'k9&#x2B;Lm/2x=Q7&quot;',
    'k9+Lm&#x2F;2x&#x3D;Q7&quot;',
    'k9\\u002BLm/2x=Q7\\u0022',
    'k9+Lm/2x\\u003dQ7\\"',
    'k9+Lm\\u002F2x=Q7\\"',
    'k9%2BLm/2x%3DQ7%22',
  ])('loses a known value that is written %s', async (written) => {
    const result = await redactedLater({ ...page, body: bytes(`<p>${written}</p>`) }, [
      'k9+Lm/2x=Q7"',
    ]);
    expect(text(result.body)).toBe('<p>redacted</p>');
  });

  test('keeps the dates and addresses that cookies and parameters hold', async () => {
    const [time, email] = ['2024-05-01T10:00:00Z', 'ann.lee2@example1.test'];
    const body = bytes(`<a href="?session=2024-05-01">${time}</a> ${email}`);
    const requestHeaders = [['Cookie', `seen=${time}; session_start=${time}; user=${email}`]];
    expect((await redactedLater({ ...page, body, requestHeaders })).body).toBe(body);
  });

  test('keeps its rows of stars when a password field is filled with them', async () => {
    const html = (value: string) =>
      `<input type=password value="${value}"><script>/**********/</script>`;
    const { body } = await redactedLater({ ...page, body: bytes(html('********')) });
    expect(text(body)).toBe(html('redacted'));
  });
});

test.each(['a;b=c', '; name="a"\r\n\r\n', '<input "', '<a "', '<script', 'token="', '://a:'])(
  'a megabyte of %j is read to its end',
  async (piece) => {
    const noise = piece.repeat(1_000_000 / piece.length);
    for (const start of ['', '--']) {
      const parts = {
        requestBody: bytes(`${start}${noise} ${TOKEN}`),
        body: bytes(`${noise} ${TOKEN}`),
      };
      const stored = await redacted({ ...parts, mimeType: 'text/html' }, [TOKEN]);
      for (const body of [stored.requestBody, stored.body])
        expect(text(body).slice(-24)).toBe(standInFor(TOKEN));
    }
  },
);
