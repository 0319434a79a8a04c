import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withoutUnusedRules } from '../../../lib/css/prune';
import { cutStylesheet, stylesheetReferences, stylesheetText } from '../../../lib/css/references';
import { rewriteStylesheet } from '../../../lib/export/offline/stylesheet';
import { join } from '../../../lib/export/offline/targets';

const BASE = 'https://example.test/css/site.css';
const SEEDED = { seed: 41, numRuns: 1000 };
const urlsOf = (css, base = BASE) => stylesheetReferences(css, base).map(({ url }) => url);
const rewrite = (css, locate, read = async () => undefined) =>
  rewriteStylesheet({ bytes: Buffer.from(css), url: BASE, headers: [] }, locate, read);

const name = fc
  .string({ unit: fc.constantFrom(...'ab()\'" ,;{}é中&<>*'), maxLength: 8 })
  .map((text) => `f${text}.png`);
const hexEscaped = (text) =>
  text.replace(/[^a-z.]/g, (character) => `\\${character.codePointAt(0).toString(16)} `);
const quoted = (text, quote) => quote + text.replaceAll(quote, `\\${quote}`) + quote;

/** A rule, and the file that it names. */
const naming = fc
  .tuple(
    name,
    fc.constantFrom(
      (file) => `a{background:url(${hexEscaped(file)})}`,
      (file) => `a{background:URL(\r\n ${quoted(file, '"')} )}`,
      (file) => `a{cursor:\\75rl(${quoted(file, "'")}),auto}`,
      (file) => `@import ${quoted(file, '"')} layer(a) screen;`,
      (file) => `@IMPORT/**/url(${hexEscaped(file)});`,
      (file) => `a{b{background:image-set(${quoted(file, "'")} 2x type("image/png"))}}`,
      (file) => `@font-face{src:local("x"),url(${quoted(file, '"')}) format("woff")}`,
    ),
  )
  .map(([file, write]) => ({ css: write(file), files: [file] }));
const decoy = fc
  .constantFrom(
    '/* url(no.png) @import "no.css"; */',
    'a::after{content:"url(no.png) 😀"}',
    '@namespace url(http://www.w3.org/1999/xhtml);',
    'a{fill:url(#local);background:url(),url("data:image/png;base64,AA==")}',
    'a[href="no.png"]{background:my-url(no.png)}',
  )
  .map((css) => ({ css, files: [] }));
const sheet = fc.array(fc.oneof(naming, decoy)).map((rules) => ({
  css: rules.map(({ css }) => css).join('\n'),
  urls: rules.flatMap(({ files }) => files).map((file) => new URL(file, BASE).href),
}));
const noise = fc.string({
  unit: fc.constantFrom(
    ...['url(', '@import', 'image-set(', ':defined', '/*', '*/', '//', 'a.png', '--x:', '😀'],
    ...'"\'(){};\\ \n\r\0#',
  ),
  maxLength: 40,
});

describe('references of a stylesheet', () => {
  test('are found however they are spelt, and nothing else is', () => {
    fc.assert(
      fc.property(sheet, ({ css, urls }) => void expect(urlsOf(css)).toEqual(urls)),
      SEEDED,
    );
  });

  test('are cut out without changing any text, valid or not', () => {
    fc.assert(
      fc.property(noise, (css) => join(cutStylesheet(css, BASE), ({ raw }) => raw) === css),
      { ...SEEDED, numRuns: 5000 },
    );
  });

  test('lead to the located files after rewriting, whatever those are called', async () => {
    await fc.assert(
      fc.asyncProperty(sheet, name, async ({ css, urls }, file) => {
        const found = urlsOf(await rewrite(css, () => file), 'file:///saved/');
        expect(found.map(decodeURIComponent)).toEqual(urls.map(() => `file:///saved/${file}`));
      }),
      SEEDED,
    );
  });

  test('lead nowhere when their files are absent', async () => {
    await fc.assert(
      fc.asyncProperty(noise, async (css) => {
        expect(urlsOf(await rewrite(css, () => undefined))).toEqual([]);
      }),
      { ...SEEDED, numRuns: 5000 },
    );
  });

  test('keep their fragments, and masks are copied in', async () => {
    const read = async () => ({ bytes: Buffer.from('svg'), mimeType: 'image/svg+xml' });
    expect(await rewrite('a{background:url(a.svg#v);mask:url(a.svg)}', () => 'b.svg', read)).toBe(
      'a{background:url(b.svg#v);mask:url(data:image/svg+xml;base64,c3Zn)}',
    );
  });
});

test.for([
  ['the header over the rule', '@charset "gbk";\xec', 'windows-1251', undefined, 'м'],
  ['the rule over the document', '@charset "windows-1251";\xec', undefined, 'gbk', 'м'],
  ['the document', '\xec', 'unknown', 'windows-1251', 'м'],
  ['a byte order mark over all', '\xef\xbb\xbf\xd0\xbc', 'gbk', 'gbk', 'м'],
  ['no rule that claims UTF-16', '@charset "utf-16";\xd0\xbc', undefined, 'gbk', 'м'],
])('the encoding follows %s', ([, text, header, documentCharset, last]) => {
  const headers = [['Content-Type', header ? `text/css; charset=${header}` : 'text/css']];
  const bytes = Buffer.from(text, 'latin1');
  expect(stylesheetText({ bytes, url: BASE, headers, documentCharset }).at(-1)).toBe(last);
});

test('pruning drops only rules that cannot match', () => {
  const kept = [
    '.used{a:b}',
    '.no,p{a:b}',
    ':not(.no){.no{a:b}}',
    '.w-1\\/2{a:b}',
    '@keyframes k{0.5%{a:b}}',
    '@layer a.no;',
  ].join('');
  const css = `.no{a:"}"}${kept}@media print{.used .no{a:b}.used{c:d}}p.no:hover{a:b}`;
  expect(withoutUnusedRules(css, (name) => name !== 'no')).toBe(`${kept}@media print{.used{c:d}}`);
  fc.assert(
    fc.property(noise, (text) => withoutUnusedRules(text, () => true) === text),
    SEEDED,
  );
});
