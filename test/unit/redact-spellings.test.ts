import 'fake-indexeddb/auto';
import { describe, expect, test, vi } from 'vitest';
import { rawMarkup } from '../../lib/capture/compare/page-text';
import type { Exchange } from '../../lib/capture/exchange';
import { Redactor } from '../../lib/capture/redact/redactor';
import { Database } from '../../lib/store/database';
import { snapshotOf } from '../fixtures/long-pages';
import { createEngine, HOME, links } from './crawl/engine';

vi.mock('webextension-polyfill', () => ({ default: { cookies: { getAll: async () => [] } } }));
vi.mock('../../lib/browser/redirects', () => ({
  watchRedirect: () => ({ failure: async () => undefined, stop() {} }),
}));

const TOKEN = 'q7Zk2Lw9XcV4bN8mT1rY6uH3';
const JWT = `eyJhbGciOiJIUzI1NiJ9.eyJuYW1lIjoiYW5uIn0.${TOKEN}`;
const bytes = (text: string) => new TextEncoder().encode(text);
const text = (body?: Uint8Array) => new TextDecoder().decode(body);
const plain = (stored: string) => stored.replace(/redacted\w*/g, 'X');
const page = { kind: 'document', mimeType: 'text/html' } as const;

/** `typed` was typed on an earlier page. */
async function stored(parts: Partial<Exchange>, typed: string[] = []) {
  const redactor = await Redactor.load(new Database(crypto.randomUUID()), 'run');
  const exchange: Exchange = {
    url: `${HOME}/`,
    method: 'GET',
    kind: 'data',
    requestHeaders: [],
    status: 200,
    statusText: 'OK',
    headers: [],
    mimeType: 'application/json',
    startedAt: 0,
    ...parts,
  };
  redactor.learn({ exchanges: [], secrets: typed });
  redactor.learn({ exchanges: [exchange] });
  return redactor.exchange(exchange);
}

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
    const { requestBody } = await stored({ requestBody: bytes(body(secret)) });
    expect(plain(text(requestBody))).toBe(body('X'));
  });

  test.each([
    ['X-Authorization', `Token ${TOKEN}`, 'Token X'],
    ['Authentication', TOKEN, 'X'],
    ['X-Api-Key', 'short-key', 'X'],
    ['X-CSRF-Token', 'Required', 'Required'],
    ['WWW-Authenticate', 'Bearer realm="api"', 'Bearer realm="api"'],
  ])('with the header %s: %s keeps %s', async (name, value, kept) => {
    const { requestHeaders } = await stored({ requestHeaders: [[name, value]] });
    expect(plain(requestHeaders[0][1])).toBe(kept);
  });

  test('gives away an API key that it sends as a user name', async () => {
    const requestHeaders = [['Authorization', `Basic ${btoa(`${TOKEN}:`)}`]];
    expect(plain(text((await stored({ requestHeaders, body: bytes(TOKEN) })).body))).toBe('X');
  });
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
    const result = await stored({ ...parts, body: bytes(body.replaceAll('$', secret)) }, typed);
    expect(plain(text(result.body))).toBe(body.replaceAll('$', 'X'));
  });

  test.each([
    [`${JWT}\n`, { mimeType: 'text/plain' }, false],
    [`<script>start("${JWT}")</script>`, page, false],
    [`<pre>An example: ${JWT}</pre>`, page, true],
  ])('%s keeps its JWT only as shown text', async (body, parts, isKept) => {
    const result = await stored({ ...parts, body: bytes(body) });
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
    const result = await stored({ ...page, body: bytes(`<p>${written}</p>`) }, ['k9+Lm/2x=Q7"']);
    expect(text(result.body)).toBe('<p>redacted</p>');
  });

  test('keeps the dates and addresses that cookies and parameters hold', async () => {
    const [time, email] = ['2024-05-01T10:00:00Z', 'ann.lee2@example1.test'];
    const body = bytes(`<a href="?session=2024-05-01">${time}</a> ${email}`);
    const requestHeaders = [['Cookie', `seen=${time}; session_start=${time}; user=${email}`]];
    expect((await stored({ ...page, body, requestHeaders })).body).toBe(body);
  });

  test('keeps its rows of stars when a password field is filled with them', async () => {
    const html = (value: string) =>
      `<input type=password value="${value}"><script>/**********/</script>`;
    const { body } = await stored({ ...page, body: bytes(html('********')) });
    expect(text(body)).toBe(html('redacted'));
  });
});

test('a plain password stays out of its mirror and of keys once its field is gone', async () => {
  const redactor = await Redactor.load(new Database(crypto.randomUUID()), 'run');
  const read = (html: string, secrets: string[]) => {
    redactor.learn({ exchanges: [], secrets });
    return rawMarkup(redactor.snapshot(snapshotOf(html)).documents[0]);
  };
  read('<p data-typed="admin"><input type="password" name="x7"></p>', ['admin']);
  const later = (typed: string) => `<p data-typed="${typed}" data-role="admin">admin</p>`;
  expect(read(later('admin'), [])).toBe(later('redacted'));
  expect(redactor.key(`${HOME}/?user=admin&x7=admin`)).toBe(`${HOME}/?user=admin&x7=redacted`);
});

test('an address whose secret is learnt later is stored without it, and still visited whole', async () => {
  const pages = {
    [`/?from=${TOKEN}`]: links(['/a', `/b/${TOKEN}`, `/c/${TOKEN}`]),
    '/a': `<meta name="csrf-token" content="${TOKEN}">${links([`/c/${TOKEN}`])}`,
  };
  const engine = createEngine((path) => pages[path] ?? `<p>${path.length}</p>`);
  const { run } = await engine.crawl({ maxPages: 2, concurrency: 1 }, [`${HOME}/?from=${TOKEN}`]);
  const tables = ['runs', 'startLists', 'sites', 'entries', 'captures', 'responses', 'log'];
  for (const name of tables) {
    expect(JSON.stringify(await engine.db.table(name).toArray())).not.toContain(TOKEN);
  }

  await engine.runs['run.resume']({ runId: run.id, settings: { maxPages: 10 }, unattended: true });
  const resumed = await engine.result(run.id);
  expect(engine.requests).toEqual(expect.arrayContaining([`/b/${TOKEN}`, `/c/${TOKEN}`]));
  expect(resumed.run.counts).toMatchObject({ queued: 0, captured: resumed.entries.length });
  expect(await engine.db.privateValues.count()).toBe(0);
});

describe('once a run has ended and its secrets are gone', () => {
  const SIGNED = `/file?token=${TOKEN}`;
  const resume = async (engine, runId) => {
    engine.requests.length = 0;
    await engine.runs['run.resume']({ runId, settings: { maxPages: 10 }, unattended: true });
    return engine.result(runId);
  };
  const stopAfterOnePage = async (engine, urls?) => {
    const runId = await engine.start({ concurrency: 1, delay: 60_000 }, urls);
    await engine.until(async () => (await engine.db.runs.get(runId)).counts.captured === 1);
    await engine.runs['run.stop']({ runId });
    await engine.result(runId);
    await engine.db.runs.update(runId, { 'settings.delay': 0 });
    return runId;
  };
  const reasonsOf = ({ entries }) => entries.flatMap(({ reason }) => reason ?? []);

  test('resuming sends no stand-in for a queued link or a start URL', async () => {
    const engine = createEngine((path) => (path === '/' ? links([SIGNED, '/plain']) : path));
    const runId = await stopAfterOnePage(engine, [`${HOME}/`, `http://other.test${SIGNED}`]);
    expect(reasonsOf(await resume(engine, runId))).toEqual(Array(2).fill('secret-discarded'));
    expect(engine.requests).toEqual(['/plain']);
  });

  test('a page that links to it again makes the address usable again', async () => {
    const engine = createEngine((path) => links(path === '/' ? [SIGNED, '/plain'] : [SIGNED]));
    expect(reasonsOf(await resume(engine, await stopAfterOnePage(engine)))).toEqual([]);
    expect(engine.requests).toEqual(['/plain', SIGNED]);
  });

  test('retrying sends no stand-in for a secret that became known after the address', async () => {
    const pages = {
      '/': links(['/a', `/b/${TOKEN}`]),
      '/a': `<meta name="csrf-token" content="${TOKEN}">`,
    };
    const engine = createEngine((path) => pages[path] ?? new Response('', { status: 500 }));
    const { run, entries } = await engine.crawl({ retries: 0, concurrency: 1 });
    engine.requests.length = 0;
    await engine.runs['run.requeue']({ runId: run.id, keys: entries.map(({ key }) => key) });
    expect(reasonsOf(await engine.result(run.id))).toEqual(['secret-discarded']);
    expect(engine.requests).toEqual([]);
  });
});
