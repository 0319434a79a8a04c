import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { urlListCsv, writeCsv } from '../../../lib/export/csv';
import { parseUrlList } from '../../../lib/import/url-list';
import { storedRun } from './stored-run';

const rowsOf = (file) => Papa.parse(String(file), { header: true, skipEmptyLines: true }).data;

async function mixedRun() {
  const store = await storedRun();
  await store.page('/z?ids=1,2;3', '<p>1', { title: 'Old' });
  const chosen = await store.page('/z?ids=1,2;3', '<p>2', { title: 'Köln, "neu"', version: 2 });
  const found = { foundOn: 'http://site.test/z' };
  await store.entry('/gone', {
    ...found,
    order: 1,
    outcome: 'failed',
    reason: 'http-error',
    status: 404,
  });
  await store.entry('/bye', { ...found, order: 2, outcome: 'skipped', reason: 'sign-out' });
  await store.entry('/a', { ...found, order: 3, outcome: 'queued' });
  await store.entry('http://other.test/', { outcome: 'skipped', reason: 'out-of-scope' });
  return { ...store, chosen };
}

test('each URL in scope has one row, in the order of discovery', async () => {
  const { file } = await (await mixedRun()).write(writeCsv);
  expect(String(file)).toMatch(/^\ufeffURL,Outcome,[^\n]+\r\n/);
  expect(rowsOf(file)).toMatchObject([
    {
      URL: 'http://site.test/z?ids=1,2;3',
      Outcome: 'captured',
      Title: 'Köln, "neu"',
      Versions: '2',
      'Captured (UTC)': '2026-05-06 07:08:11',
    },
    { URL: 'http://site.test/gone', Outcome: 'failed', Reason: 'http-error', Status: '404' },
    { URL: 'http://site.test/bye', Outcome: 'skipped', Reason: 'sign-out' },
    { URL: 'http://site.test/a', Outcome: 'queued', 'Found on': 'http://site.test/z' },
  ]);
});

test('an export of chosen pages names no others', async () => {
  const { write, chosen } = await mixedRun();
  const { file } = await write(writeCsv, { captures: [chosen] });
  expect(rowsOf(file)).toMatchObject([{ URL: chosen.url, Versions: '1' }]);
});

test('it imports again, without turning a skipped command into a start URL', async () => {
  const { file } = await (await mixedRun()).write(writeCsv);
  expect(parseUrlList(file)).toMatchObject({
    urls: ['http://site.test/z?ids=1,2;3', 'http://site.test/gone', 'http://site.test/a'],
    problems: [{ line: 4, reason: expect.stringContaining('sign out') }],
  });
});

test('no title becomes a formula, whichever separator the spreadsheet expects', async () => {
  const titles = ['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', ' =1', 'a\n=1', 'a;=1', 'a;"=1"', '＝1'];
  const store = await storedRun();
  for (const [index, title] of titles.entries()) await store.page(`/${index}`, '<p>', { title });
  const { file } = await store.write(writeCsv);
  for (const separator of [',', ';']) {
    const pieces = String(file).split(new RegExp(`[\r\n${separator}]`));
    expect(pieces.filter((piece) => /^[\s"]*[=+\-@＝]/.test(piece))).toEqual([]);
  }
  expect(rowsOf(file)[0].Title).toBe("'=1+1");
  expect(rowsOf(file)).toHaveLength(titles.length);
});

test('a list of start URLs imports again, without its credentials', () => {
  const csv = urlListCsv([
    'https://me:hunter2@a.test/',
    'https://a.test/a,1',
    'https://a.test/b;2',
  ]);
  expect(parseUrlList(csv)).toEqual({
    urls: ['https://a.test/', 'https://a.test/a,1', 'https://a.test/b;2'],
    problems: [],
  });
});
