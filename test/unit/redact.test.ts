import 'fake-indexeddb/auto';
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rawMarkup } from '../../lib/capture/compare/page-text';
import type { Exchange } from '../../lib/capture/exchange';
import { PART_BYTES } from '../../lib/capture/redact/edits';
import { KnownSecrets } from '../../lib/capture/redact/known-secrets';
import { Redactor } from '../../lib/capture/redact/redactor';
import { standInFor } from '../../lib/capture/redact/stand-in';
import { redactUrl } from '../../lib/capture/redact/url';
import { looksRandom } from '../../lib/capture/redact/values';
import { packBody, readBody, sha256 } from '../../lib/store/bodies';
import { Database } from '../../lib/store/database';
import { snapshotOf } from '../fixtures/long-pages';

const TOKEN = 'q7Zk2Lw9XcV4bN8mT1rY6uH3';
const PASSWORD = `pä$s "w0rd"&<it's>/+`;
const bytes = (text: string) => new TextEncoder().encode(text);
const text = (body?: Uint8Array) => new TextDecoder().decode(body);
const newRedactor = (db = new Database(randomUUID())) => Redactor.load(db, 'run');

const exchangeOf = (parts: Partial<Exchange>): Exchange => ({
  url: 'http://app.test/',
  method: 'GET',
  kind: 'data',
  requestHeaders: [],
  status: 200,
  statusText: 'OK',
  headers: [],
  mimeType: 'application/json',
  startedAt: 0,
  ...parts,
});

async function redacted(parts: Partial<Exchange>, secrets: string[] = []) {
  const redactor = await newRedactor();
  const exchange = exchangeOf(parts);
  redactor.learn({ exchanges: [exchange], secrets });
  return redactor.exchange(exchange);
}

describe('URLs', () => {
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

  test('an account is dropped', () => {
    expect(redactUrl('https://ann:p%40ss@app.test/a@b')).toBe('https://app.test/a@b');
  });
});

describe('stand-ins', () => {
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
      const made = hashes.map((hash) =>
        Buffer.from(hash, 'hex').toString('base64url').slice(0, 22),
      );
      expect(made.filter((token) => !looksRandom(token)).length).toBeLessThan(6);
    });
  });
});

describe('requests', () => {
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
});

describe('responses', () => {
  const page = { kind: 'document', mimeType: 'text/html' } as const;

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

  test.each([
    ['?callback=jQuery3_1', 'jQuery3_1({"access_token":"$"});'],
    ['', `/**/ typeof cb === 'function' && cb({ "user": {"csrfToken": "$"} });`],
    ['', 'app.sessions([{"link":"https:\\/\\/app.test\\/reset\\/$"}])'],
    ['?jsonp=done', "done({token: '$'})"],
  ])('the JSONP reply %s %s loses its token', async (query, script) => {
    const { body } = await redacted({
      url: `http://app.test/session${query}`,
      kind: 'script',
      mimeType: 'text/javascript',
      body: bytes(script.replace('$', TOKEN)),
    });
    expect(text(body)).toBe(script.replace('$', standInFor(TOKEN)));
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
    [
      { kind: 'script' },
      'Search.setIndex({"token": [[1, "index-20"]], "password": "module-pwd2"})',
    ],
    [page, `<pre>GET /?token=${TOKEN}\n{"access_token": "${TOKEN}"}</pre> admin <b class="admin">`],
    [page, '<a href="?token=abc">The password is "swordfish1"</a>'],
    [{ kind: 'script', mimeType: 'text/javascript' }, `const token = "${TOKEN}";`],
    [{ kind: 'document', mimeType: 'text/x-python' }, 'password = "swordfish1"'],
    [
      {},
      `{"password":"Passwort:","token":"identifier","nextPageToken":"${TOKEN}","key":"${TOKEN}"}`,
    ],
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

describe('known values', () => {
  test('are found in each encoding', async () => {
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

  test('are taken out of earlier records, and a body that another run uses stays for it', async () => {
    const db = new Database(randomUUID());
    const redactor = await newRedactor(db);
    const early = redactor.exchange(
      exchangeOf({ url: `http://app.test/${TOKEN}`, body: bytes(`["${TOKEN}"]`) }),
    );
    const body = early.body as Uint8Array<ArrayBuffer>;
    const hash = await sha256(body);
    await db.bodies.put(await packBody(hash, body, early.mimeType));
    await db.bodyUses.bulkPut(['run', 'other'].map((runId) => ({ runId, hash })));
    await db.responses.add({ ...early, runId: 'run', captureId: 1, body: hash, size: body.length });
    await db.log.add({ runId: 'run', at: 0, level: 'info', text: early.url });

    redactor.learn({ exchanges: [exchangeOf({ requestHeaders: [['X-Api-Key', TOKEN]] })] });
    await redactor.flush();

    const [response] = await db.responses.toArray();
    expect(JSON.stringify([response, await db.log.toArray()])).not.toContain(TOKEN);
    expect(response?.redacted).toBe(true);
    expect(text(await readBody(db, response?.body ?? ''))).toBe(`["${standInFor(TOKEN)}"]`);
    expect(await db.bodyUses.where({ hash }).toArray()).toEqual([{ runId: 'other', hash }]);
    expect(await readBody(db, hash)).toEqual(body);
  });
});
