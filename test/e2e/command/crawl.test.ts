import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { extractMsi } from '../../fixtures/msitools';
import { serve } from '../../fixtures/server';
import { createWorkplace } from '../support/command';
import { lacks } from '../support/system';
import { capturedPaths } from './zip';

const place = await createWorkplace();
const site = await serve({
  '/': `<title>Home</title><a href="/gone">Gone</a> <a href="http://other.test/">Other</a>
    <script>document.write('<a href="/' + 'scripted">Scripted</a>')</script>`,
  '/scripted': '<title>Scripted</title><p>Found by running the page',
  '/listed': '<title>Listed</title><a href="/">Home</a>',
  '/planned': '<title>Planned</title><a href="/">Home</a>',
});
afterAll(() => Promise.all([place.close(), site.close()]));

describe('the command', () => {
  test('crawls, writes each file and sums up', async () => {
    const { code, stdout } = await place.run(
      'crawl',
      site.url('/'),
      '--out',
      'a.zip',
      '--out',
      'a.csv',
    );
    expect(stdout).toMatch(/^Complete: 2 pages captured/);
    expect(stdout).toMatch(/1 failed: .*\n.*\/gone \(.*404/);
    expect(stdout).toMatch(/1 skipped: .*--include-domain.*\n.*other\.test/);
    expect(stdout).toContain(`Wrote ${place.path('a.zip')}`);
    expect(code).toBe(0);
    expect(readdirSync(place.folder)).toEqual(['a.csv', 'a.zip']);
    expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', '/scripted']);
    expect(readFileSync(place.path('a.csv'), 'utf8')).toContain(site.url('/scripted'));
  });

  test('joins a list and a workflow, lets flags win, and names the file itself', async () => {
    const workflow = { urls: [site.url('/planned')], settings: { depth: 0, userAgent: 'Planned' } };
    writeFileSync(place.path('plan.json'), JSON.stringify(workflow));
    writeFileSync(
      place.path('list.csv'),
      `Name;URL\r\nListed;${site.url('/listed')}\r\nBad;none here\r\n`,
    );
    const { code, stdout, stderr } = await place.run(
      ...'crawl --workflow plan.json --csv list.csv --user-agent Flag --no-render --json --quiet'.split(
        ' ',
      ),
    );
    const { files, counts } = JSON.parse(stdout);
    expect({ code, stderr }).toEqual({
      code: 0,
      stderr: expect.stringMatching(/^list\.csv: no usable URL on line 3\. .+\n$/),
    });
    expect(counts.captured).toBe(2);
    expect(files[0].path).toMatch(/\/work\/127\.0\.0\.1-\d{4}-\d\d-\d\d\.zip$/);
    expect(await capturedPaths(files[0].path)).toEqual(['/listed', '/planned']);
    expect(site.requests.find(({ url }) => url === '/planned').headers['user-agent']).toBe('Flag');
  });

  test.skipIf(lacks('msitools'))('names one MSI package for each site after --out', async () => {
    const urls = [site.url('/listed'), site.url('/planned', 'localhost')];
    const flags = '--no-render --depth 0 --json --out My.Sites.MSI'.split(' ');
    const { code, stdout } = await place.run('crawl', ...urls, ...flags);
    const paths = JSON.parse(stdout).files.map(({ path }) => path);
    expect(code).toBe(0);
    expect(paths).toEqual(
      ['127.0.0.1', 'localhost'].map((host) => place.path(`My.Sites-${host}_${site.port}-1.msi`)),
    );
    const pagesIn = (path) =>
      [...extractMsi(path).keys()].flatMap((it) => it.match(/Rendered.*/) ?? []);
    expect(paths.map(pagesIn)).toEqual([
      [`Rendered/127.0.0.1_${site.port}/listed.html`],
      [`Rendered/localhost_${site.port}/planned.html`],
    ]);
  });

  test('gives every URL of a long list with --json', async () => {
    const urls = Array.from({ length: 250 }, (_, n) => site.url(`/listed?n=${n}`));
    const flags = '--no-render --max-pages 1 --json --out long.csv'.split(' ');
    const { stdout } = await place.run('crawl', ...urls, ...flags);
    expect(JSON.parse(stdout).urls).toEqual(urls);
  });

  test('says in one line that a site is down, and keeps the earlier file', async () => {
    const down = await serve({});
    await down.close();
    const { code, stdout, stderr } = await place.run(
      'crawl',
      down.url(),
      '--out',
      'a.zip',
      '--quiet',
      '--retries',
      '0',
    );
    expect(stderr).toMatch(/^dragline: Nothing was captured\..*CONNECTION_REFUSED.*\n$/);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(await capturedPaths(place.path('a.zip'))).toEqual(['/', '/scripted']);
  });
});
