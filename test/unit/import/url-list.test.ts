import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { parseStartUrl } from '../../../lib/crawl/identity';
import { parseTypedUrls, parseUrlList } from '../../../lib/import/url-list';

const A = 'https://a.example.com/one';
const B = 'https://b.example.com/two';

test.each([
  [`${A} ${B}`, [A, B]],
  [`${A}, ${B}`, [A, B]],
  [`${A},${B}`, [A, B]],
  [`${A}?q=two words`, [`${A}?q=two%20words`]],
  [`${A}?next=${B}`, [`${A}?next=${B}`]],
])('the typed line %s gives each of its URLs', (line, urls) => {
  expect(parseTypedUrls(line)).toEqual(urls);
});

describe('a list gives its URLs and no problems', () => {
  test.each([
    ['plain lines', `${A}\n${B}`],
    ['Windows line ends and empty rows', `\r\n${A}\r\n\r\n  ${B}  \r\n`],
    ['old Mac line ends', `${A}\r${B}\r`],
    ['a header alone', `URL\n${A}\n${B}`],
    ['a title, an empty row and a header', `Sites, 2026;;\n;;\nName;URL;Owner\nx;${A};y\nz;${B};w`],
    ['a header in another language', `Nom;Lien de la page\nUn;${A}\nDeux;${B}`],
    ['no header, the URL last', `1,Home,${A}\n2,"About, us",${B}`],
    ['no header, the URL first', `${A},Home\n${B},About`],
    ['no header, and a missing value', `${A},Home,n/a\n${B},About,2`],
    ['no header, and an empty column', `${A},,1\n${B},,2`],
    ['no header, and a tab in a cell', `${A},Ho\tme\n${B},About`],
    ['a code fence', `\`\`\`csv\n${A}\n${B}\n\`\`\``],
    ['a title and no header', `Sites to capture, March\n\n${A}\n${B}`],
    ['a comma after each line but the last', `URL\n${A},\n${B}`],
    ['two on one of the lines', `${A}\n${A};${B}\n${A}`],
    ['tabs', `Home\t${A}\nAbout\t${B}`],
    ['bars', `Home | ${A}\nAbout | ${B}`],
    ['spaces', `${A} Home page\n${B}   About`],
    ["Excel's separator line", `sep=;\nName;URL\nx,y;${A}\nz,w;${B}`],
    ['empty trailing columns', `${A},,\n${B},,\n,,`],
    ['quoted lines', `"${A}"\n"${B}"`],
    ['one line with commas', `${A},${B}`],
    ['one line with commas and spaces', `${A}, ${B}`],
    ['one line with spaces', `${A} ${B}`],
    ['bullets and brackets', `- <${A}>\n2. [Two](${B})`],
    ['comments', `# old\n#https://old.example.com/\n${A}\n${B}`],
    ['a numbered table', `#\tURL\n1\t${A}\n2\t${B}`],
    ['repeats', `${A}\n${B}\n${A}`],
    ['a repeated header', `Name,URL\nx,${A}\nName,URL\ny,${B}`],
    ['a second column of URLs', `Found on,URL\nhttps://c.test/,${A}\nhttps://c.test/,${B}`],
    ['a postal address column', `Address,Homepage\n1 High St,${A}\n2 Low Rd,${B}`],
    ['mail and file columns', `j@x.com,report.pdf,1.5,${A}\nk@x.com,b.pdf,2.5,${B}`],
    ['a stray quote', `Name,URL\n"Best,${A}\nOther,${B}`],
    ['invisible characters', `\u200b${A}\u00a0\n${B}\u200e`],
  ])('%s', (_, text) => {
    expect(parseUrlList(text)).toEqual({ urls: [A, B], problems: [] });
  });
});

test.each([
  [['https://a.test/?ids=1,2', 'https://a.test/?ids=3,4']],
  [['https://a.test/app;v=1', 'https://a.test/b;v=2']],
  [['https://a.test/wiki/Paris,_Texas', A, B]],
  [['https://a.test/map/@51.5,-0.1,12z']],
  [['https://a.test/go?to=http://b.test/,http://c.test/']],
  [['https://a.test/Shared Documents/plan.pdf']],
])('separators inside the URLs of a plain list stay: %s', (urls) => {
  const expected = { urls: urls.map((url) => new URL(url).href), problems: [] };
  expect(parseUrlList(urls.join('\n'))).toEqual(expected);
  expect(parseUrlList(['URL', ...urls].join('\n'))).toEqual(expected);
});

test('addresses need no scheme', () => {
  const bare = [
    'example.com',
    'www.example.org/a?b=1',
    'wiki.corp',
    'intranet/hr',
    '10.0.0.5:8080',
  ];
  const expected = { urls: bare.map((text) => parseStartUrl(text)), problems: [] };
  expect(parseUrlList(bare.join('\n'))).toEqual(expected);
  expect(parseUrlList(bare.map((text) => `j.smith;01.02.2026;${text}`).join('\n'))).toEqual(
    expected,
  );
});

test('rows without a usable URL are named by line, and the rest are taken', () => {
  const text = `Name,URL,Found on\n"two\nlines",${A},\nx,n/a,${B}\n\ny,ftp://a.test/,\nz,https://,\nw,${B},`;
  const { urls, problems } = parseUrlList(text);
  expect(urls).toEqual([A, B]);
  expect(problems.map(({ line, text }) => [line, text])).toEqual([
    [4, `x,n/a,${B}`],
    [6, 'y,ftp://a.test/,'],
    [7, 'z,https://,'],
  ]);
});

test('a space in a host does not make two addresses', () => {
  expect(parseUrlList('https://exa mple.com/x')).toMatchObject({
    urls: [],
    problems: [{ line: 1 }],
  });
});

test('a first line that is no URL is named too', () => {
  expect(parseUrlList(`htp:/oops\njavascript:alert(1)\n${A}`).problems).toMatchObject([
    { line: 1 },
    { line: 2 },
  ]);
});

test("Excel's Unicode text and CSV UTF-8 are read", () => {
  const text = '\ufeffName\tURL\r\nKöln\thttps://a.test/köln\r\n';
  const utf16 = () => Buffer.from(text, 'utf16le');
  for (const bytes of [Buffer.from(text), utf16(), utf16().swap16()]) {
    expect(parseUrlList(bytes)).toEqual({ urls: ['https://a.test/k%C3%B6ln'], problems: [] });
  }
});

test('in a legacy code page, only a URL with unreadable letters is refused', () => {
  const list = parseUrlList(Buffer.from(`Köln;${A}\nBonn;https://a.test/köln`, 'latin1'));
  expect(list.urls).toEqual([A]);
  expect(list.problems).toMatchObject([{ line: 2, reason: expect.stringContaining('UTF-8') }]);
});

test('a workbook is refused with what to do', () => {
  expect(() => parseUrlList(Buffer.from('PK\x03\x04\x14\0\0\0'))).toThrow(/CSV UTF-8/);
});

test('any table with a URL column gives exactly that column', () => {
  const note = fc.string({ unit: fc.constantFrom(...'ab ,;|"\né1'), maxLength: 8 });
  const path = fc.string({ unit: fc.constantFrom(...'ab,;/=?1'), maxLength: 8 });
  const rows = fc.array(fc.tuple(note, note, path), { minLength: 1, maxLength: 6 });
  const separator = fc.constantFrom(',', ';', '\t', '|');
  fc.assert(
    fc.property(rows, separator, fc.nat(2), (cells, delimiter, column) => {
      const urls = cells.map(([, , end], index) => `https://a.test/${index}/${end}`);
      const table = [['Name', 'Note'], ...cells.map(([a, b]) => [a, b])];
      table.forEach((row, index) => {
        row.splice(column, 0, urls[index - 1] ?? 'URL');
      });
      expect(parseUrlList(Papa.unparse(table, { delimiter }))).toEqual({ urls, problems: [] });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a headerless table whose URLs all have a query is still a table', () => {
  expect(parseUrlList(`${A}?id=1,Home\n${A}?id=2,About`).urls).toEqual([`${A}?id=1`, `${A}?id=2`]);
});

test('a long list is read whole', () => {
  const urls = Array.from({ length: 50_000 }, (_, index) => `${A}/${index}`);
  expect(parseUrlList(urls.map((url) => `Name;${url}`).join('\n'))).toEqual({ urls, problems: [] });
});

test('endless lines are named, and cannot stall the import', () => {
  const lines = [`https://${'a:'.repeat(500_000)}`, `a ${'>'.repeat(1_000_000)}x`, A];
  expect(parseUrlList(lines.join('\n'))).toMatchObject({
    urls: [A],
    problems: [{ line: 1, reason: expect.stringContaining('8192') }, { line: 2 }],
  });
});
