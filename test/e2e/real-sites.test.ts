import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startDokuWiki, WIKI_PAGES } from '../fixtures/dokuwiki';
import { serveFolder } from '../fixtures/server';
import { type Extension, launchExtension } from './support/extension';
import { capturedPaths, markupAt } from './support/results';
import { lacks } from './support/system';

/** Few, because the wiki offers each of its fifty tools once for every page. Only its index names the second. */
const PAGES = { start: '====== Team wiki ======', 'private:plans': WIKI_PAGES['private:plans'] };
const FEWER_TOOLS = {
  'conf/plugins.protected.php': "<?php $plugins['extension'] = 0;",
  'conf/lang/en/edit.txt': 'Edit the page.',
};

let ext: Extension;
beforeAll(async () => {
  ext = await launchExtension();
});
afterAll(() => ext.close());

describe.skipIf(lacks('dokuwiki', 'php-cli'))('DokuWiki, signed in as its administrator', () => {
  // Exploring does all that a default crawl does, and then clicks. Deeper, the tools only repeat.
  test.each([
    ['without rendering', { render: false }],
    ['exploring', { explore: true, depth: 3 }],
  ])(
    'a crawl %s ends by itself with every page, changes nothing and stays signed in',
    async (_, settings) => {
      const wiki = await startDokuWiki(PAGES, FEWER_TOOLS);
      try {
        await wiki.signIn(ext.browser);
        const before = wiki.state();
        const result = await ext.crawl(wiki.url(), settings);

        expect(result.run.status).toBe('complete');
        const pages = Object.keys(PAGES).map((id) => `/doku.php?id=${id}`);
        expect(capturedPaths(result)).toEqual(expect.arrayContaining(pages));
        expect(await markupAt(ext, result, '/doku.php?id=private:plans')).toContain('harbour');
        expect(wiki.state()).toEqual(before);
        expect(await wiki.isSignedIn(ext.browser)).toBe(true);
      } finally {
        await wiki.close();
      }
    },
  );
});

test.skipIf(lacks('python3.11-doc', 'wget'))(
  "without rendering, Python's manual yields every page that wget finds, and none is taken for a command",
  async () => {
    const site = await serveFolder('/usr/share/doc/python3.11/html');
    const folder = mkdtempSync(join(tmpdir(), 'dragline-wget-'));
    const wget = spawn('wget', [
      '-q',
      '-r',
      '-l',
      'inf',
      '-nH',
      '--no-proxy',
      '-P',
      folder,
      site.url('/index.html'),
    ]);
    const [result] = await Promise.all([
      ext.crawl(site.url('/index.html'), { render: false }),
      once(wget, 'exit'),
    ]);
    await site.close();
    const pages = readdirSync(folder, { recursive: true }).filter((path) =>
      String(path).endsWith('.html'),
    );
    rmSync(folder, { recursive: true });

    expect(pages.length).toBeGreaterThan(500);
    const captured = new Set(capturedPaths(result));
    expect(pages.filter((path) => !captured.has(`/${path}`))).toEqual([]);
    expect(
      result.entries.filter(({ reason }) => /command|sign-out|trap/.test(reason ?? '')),
    ).toEqual([]);
    expect(result.run.notices).toEqual([]);
  },
);
