import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { provideChromium, provideFirefox } from '../../../cli/browser/choose';
import { preferencesFile } from '../../../cli/browser/firefox/preferences';
import { bin } from '../../../package.json';
import { LOOPBACK_ONLY } from './extension';
import { FIREFOX_LOOPBACK_ONLY, IN_FIREFOX } from './firefox';

export const COMMAND = resolve(import.meta.dirname, '../../..', bin.dragline);

/** A program for --browser that starts a browser on loopback only, and never with a window. */
export async function writeBrowserWrapper(
  folder: string,
  args: string[] = [],
  isFirefox = IN_FIREFOX,
) {
  const words = isFirefox
    ? [provideFirefox(console.error), '--headless']
    : [await provideChromium(console.error), '--headless', ...LOOPBACK_ONLY, ...args];
  const path = join(folder, isFirefox ? 'firefox' : 'browser');
  const quoted = words.map((word) => `'${word}'`).join(' ');
  // The command names Firefox's profile first.
  const confine = isFirefox
    ? `echo '${preferencesFile(FIREFOX_LOOPBACK_ONLY)}' >> "$2/user.js"\n`
    : '';
  const script = `#!/bin/sh\n: > "$0.started"\n${confine}exec ${quoted} "$@"\n`;
  writeFileSync(path, script, { mode: 0o755 });
  return path;
}

/** A folder to work in and a profile, in which to run the built command as a user does. */
export async function createWorkplace({ command = COMMAND, browserArgs = [] } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'dragline-test-'));
  const folder = join(scratch, 'work');
  const profile = join(scratch, 'profile');
  mkdirSync(folder);
  const browser = await writeBrowserWrapper(scratch, browserArgs);
  const running = new Set<ReturnType<typeof spawn>>();

  function start(args: string[], env = {}) {
    const child = spawn(
      process.execPath,
      [command, '--profile', profile, '--browser', browser, ...args],
      {
        cwd: folder,
        env: { ...process.env, DISPLAY: 'unused', ...env },
      },
    );
    running.add(child);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const ended = once(child, 'close').then(([code]) => {
      running.delete(child);
      return { code, ...output };
    });
    return { child, output, ended };
  }

  return {
    folder,
    profile,
    browser,
    path: (name: string) => join(folder, name),
    start,
    run: (...args: string[]) => start(args).ended,
    async close() {
      await Promise.all([...running].map((child) => child.kill() && once(child, 'close')));
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
