import { describe, expect, test } from 'vitest';
import { parseCookieFile } from '../../../lib/import/cookie-file';

const NOW = 1_800_000_000_000;
const parse = (text, encoding?) => parseCookieFile(Buffer.from(text, encoding), NOW);
const PLAIN = { path: '/', expires: 0, httpOnly: false, secure: false };
const TXT = `# Netscape HTTP Cookie File

#HttpOnly_.example.com\tTRUE\t/app\tTRUE\t1900000000\tsid\ta b=c#d
example.com:8080\tFALSE\t/\tFALSE\t0\tempty\t
example.com\tTRUE\t/\tFALSE\t\t7\t8
`;

describe('a cookies.txt', () => {
  const cookies = [
    {
      name: 'sid',
      value: 'a b=c#d',
      domain: '.example.com',
      path: '/app',
      expires: 1_900_000_000,
      httpOnly: true,
      secure: true,
    },
    { ...PLAIN, name: 'empty', value: '', domain: 'example.com' },
    { ...PLAIN, name: '7', value: '8', domain: '.example.com' },
  ];

  test.each([
    ['as curl, Wget and Python write it', TXT],
    ['from Notepad', `\ufeff${TXT.replaceAll('\n', '\r\n')}`],
    ['from PowerShell', `\ufeff${TXT}`, 'utf16le'],
    ['pasted with spaces', TXT.replace('\t\t', '\t0\t').replaceAll('\t', '    ')],
  ])('is read %s', (_, text, encoding?) => {
    expect(parse(text, encoding)).toEqual({ cookies, localStorage: {}, warnings: [] });
  });

  test('says how many cookies have expired', () => {
    const old = 'example.com\tFALSE\t/\tFALSE\t1700000000\told\tx';
    expect(parse(TXT + old)).toMatchObject({
      cookies,
      warnings: ['1 of its 4 cookies had expired.'],
    });
    expect(() => parse(old)).toThrow('all of its cookies have expired');
  });
});

test('a storage state gives its cookies and local storage, and names what is left out', () => {
  const cookie = {
    ...PLAIN,
    name: 'a',
    value: 'b',
    domain: 'a.test',
    expires: -1,
    sameSite: 'Lax',
  };
  const localStorage = [{ name: 'token', value: 'c' }];
  const origins = [{ origin: 'https://a.test/', localStorage, indexedDB: [{}] }];
  expect(parse(JSON.stringify({ cookies: [cookie], origins }))).toEqual({
    cookies: [cookie],
    localStorage: { 'https://a.test': { token: 'c' } },
    warnings: ['The IndexedDB contents of https://a.test/ are not restored.'],
  });
});

test.each([
  ['', /^it holds no cookies$/],
  ['# Cookies\nsid=hunter2', /^line 2 is no cookie\. [^=]+$/],
  ['{"cookies": hunter2', /^it is not valid JSON$/],
  ['{"cookies": [{"name": "a", "value": ["hunter2"]}]}', /"cookies.0.value" is missing or wrong$/],
  ['[{"name": "a", "value": "hunter2"}]', /no Playwright storage state: "cookies" is missing/],
])('%j is refused without being quoted', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
