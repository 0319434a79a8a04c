import { execSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { isFirefox } from '../../../cli/browser/find';
import { COMMAND_FLAGS, chromiumFlags } from '../../../cli/browser/flags';
import { COMMAND } from '../../e2e/support/command';

const CACHE = resolve(import.meta.dirname, '../../../.cache/crawlee');
const PACKAGES = '@crawlee/playwright@3 @crawlee/cheerio@3 playwright@1';

export interface Job {
  url: string;
  pages: number;
  render: boolean;
  browser: string;
}

/** A whole command, run in an empty folder, and how to count what it captured. */
export interface Contender {
  name: string;
  /** Arguments for Node. */
  args(folder: string): string[];
  env?: Record<string, string>;
  countPages(folder: string, stdout: string): number;
}

/** Default settings on a new profile, with the ZIP written. */
export function dragline({ url, pages, render, browser }: Job, more: string[]): Contender {
  return {
    name: `Dragline${isFirefox(browser) ? ' in Firefox' : ''}${render ? '' : ' --no-render'}`,
    args: (folder) => [
      ...[
        COMMAND,
        'crawl',
        url,
        '--max-pages',
        String(pages),
        '--out',
        'site.zip',
        '--json',
        '--quiet',
      ],
      ...['--profile', join(folder, 'profile'), '--browser', browser],
      ...(render ? [] : ['--no-render']),
      ...more,
    ],
    countPages: (_, stdout) => JSON.parse(stdout).counts.captured,
  };
}

function installCrawlee(): string {
  const manifest = join(CACHE, 'node_modules/@crawlee/core/package.json');
  if (!existsSync(join(CACHE, 'node_modules/.package-lock.json'))) {
    console.error(`Installing Crawlee into ${CACHE}.`);
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(join(CACHE, 'package.json'), '{ "private": true }');
    execSync(`npm install --ignore-scripts --no-audit --no-fund --loglevel=error ${PACKAGES}`, {
      cwd: CACHE,
      stdio: ['ignore', 2, 2],
    });
  }
  copyFileSync(join(import.meta.dirname, 'crawlee.mjs'), join(CACHE, 'crawlee.mjs'));
  return JSON.parse(readFileSync(manifest, 'utf8')).version;
}

/** Follows the same links in the same browser and saves each page's HTML. */
export function crawlee(job: Job, concurrency: number): Contender {
  const version = installCrawlee();
  return {
    name: `Crawlee ${version} ${job.render ? 'Playwright' : 'Cheerio'}Crawler, ${concurrency} at once`,
    args: (out) => [join(CACHE, 'crawlee.mjs'), JSON.stringify({ ...job, concurrency, out })],
    // It is faster with its queue in memory alone.
    env: { CRAWLEE_LOG_LEVEL: 'ERROR', CRAWLEE_PERSIST_STORAGE: 'false' },
    countPages: (folder) => readdirSync(folder).filter((name) => name.endsWith('.html')).length,
  };
}

/** No crawler: the least that loading the same pages in the same browser takes. */
export function bareLoop({ browser }: Job, urls: () => string[]): Contender {
  return {
    name: 'Bare loop over 4 tabs',
    args(out) {
      const profile = join(out, 'profile');
      const flags = [...chromiumFlags({ profile, headed: false }), ...COMMAND_FLAGS];
      const job = { urls: urls(), browser, flags, out };
      return [join(import.meta.dirname, 'bare-loop.mjs'), JSON.stringify(job)];
    },
    countPages: (_, stdout) => Number(stdout),
  };
}
