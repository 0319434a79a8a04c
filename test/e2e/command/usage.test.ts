import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { flagOf, SETTING_NAMES } from '../../../lib/settings/table';
import { createWorkplace } from '../support/command';

const place = await createWorkplace();
afterAll(place.close);

const SITE = 'http://site.test/';
mkdirSync(place.path('folder.zip'));
writeFileSync(place.path('list.csv'), `${SITE}\n`);
writeFileSync(place.path('empty.csv'), 'name,owner\n');
writeFileSync(place.path('broken.json'), '{"urls": [');

test.each([
  ['no URL', ['crawl'], /Give a URL/],
  ['a URL of another scheme', ['crawl', 'ftp://site.test/'], /ftp:/],
  ['text that is no URL', ['open', 'not a\u001b[2J url'], /not a/],
  ['an unknown command', ['crwal'], /unknown command 'crwal'.*crawl/],
  ['an unknown flag', ['crawl', SITE, '--dept', '1'], /--dept.*--depth/],
  ['a value out of range', ['crawl', SITE, '--concurrency', '33'], /--concurrency.*1 to 32/],
  ['a bad value on resume', ['resume', '--max-pages', 'many'], /--max-pages/],
  ['a bad expression', ['crawl', SITE, '--exclude', '/(/'], /--exclude/],
  ['an unknown ending', ['crawl', SITE, '--out', 'a.zip', '--out', 'a.rar'], /must end in.*a\.rar/],
  ['a missing folder', ['crawl', SITE, '--out', 'none/a.zip'], /folder does not exist/],
  ['a folder as output', ['export', '--out', 'folder.zip'], /is a folder/],
  ['no output', ['export'], /--out/],
  ['output over the input', ['crawl', '--csv', 'list.csv', '--out', './list.csv'], /input file/],
  ['a missing list', ['crawl', '--csv', 'none.csv'], /none\.csv.*no such file/],
  ['a list without URLs', ['crawl', '--csv', 'empty.csv'], /holds no URL/],
  ['a broken workflow', ['crawl', '--workflow', 'broken.json'], /broken\.json.*JSON/],
  ['a missing browser', ['runs', '--browser', './none'], /--browser/],
  ['a file as profile', ['runs', '--profile', 'list.csv'], /as a profile/],
])('%s gets one line and exit code 2, before any browser starts', async (_, args, message) => {
  const { code, stdout, stderr } = await place.run(...args);
  expect(stderr).toMatch(/^dragline: \P{Cc}+\n$/u);
  expect(stderr).toMatch(message);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(existsSync(`${place.browser}.started`)).toBe(false);
  expect(readFileSync(place.path('list.csv'), 'utf8')).toBe(`${SITE}\n`);
});

test('with --json an error is JSON too', async () => {
  const { stdout } = await place.run('crawl', SITE, '--json', '--depth', '-1');
  expect(JSON.parse(stdout)).toEqual({ exitCode: 2, error: expect.stringContaining('--depth') });
});

test('the help names every setting', async () => {
  const { code, stdout } = await place.run('crawl', '--help');
  expect(code).toBe(0);
  for (const name of SETTING_NAMES) expect(stdout).toContain(flagOf(name));
});

test('a program that is no browser gets one line', async () => {
  const { code, stderr } = await place.run('runs', '--browser', 'false');
  expect(stderr).toMatch(/^dragline: .*false did not start.*\n$/);
  expect(code).toBe(1);
});
