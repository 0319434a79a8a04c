import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Failure } from '../../failure';
import { profileInUse, unusableProfile } from '../profile';
import { type Preferences, preferencesFile } from './preferences';

export interface FirefoxOptions {
  executable: string;
  profile: string;
  headed: boolean;
  preferences: Preferences;
}

export interface FirefoxProcess {
  child: ChildProcess;
  /** Where it listens for a WebDriver BiDi session. */
  endpoint: string;
  exited: Promise<unknown>;
}

/** On Linux the lock is a link that names its process. Elsewhere Firefox refuses by itself. */
function isLocked(profile: string): boolean {
  try {
    return process.kill(Number(readlinkSync(join(profile, 'lock')).split('+')[1]), 0);
  } catch {
    return false;
  }
}

/** A killed command must not leave a signed-in browser behind, open to whoever connects next. */
function tieToThisProcess(child: ChildProcess): void {
  const script = `process.stdin.on('end', () => process.kill(${child.pid})).resume()`;
  const keeper = spawn(process.execPath, ['-e', script], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.once('exit', () => keeper.kill());
}

export async function startFirefox(options: FirefoxOptions): Promise<FirefoxProcess> {
  const { executable, profile, headed, preferences } = options;
  if (isLocked(profile)) throw profileInUse(profile);
  try {
    mkdirSync(profile, { recursive: true, mode: 0o700 });
    writeFileSync(join(profile, 'user.js'), preferencesFile(preferences));
  } catch (error) {
    throw unusableProfile(profile, error);
  }
  const args = [
    ...['--profile', profile, '--new-instance', '--remote-debugging-port=0'],
    // Without this, a session cannot open an extension's page.
    '--remote-allow-system-access',
    ...(headed ? [] : ['--headless', '--width=1280', '--height=900']),
    ...(process.platform === 'win32' ? ['--wait-for-browser'] : []),
    'about:blank',
  ];
  // Detached, so that Ctrl-C reaches only the command, which then ends the run in good order.
  const child = spawn(executable, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    detached: true,
    env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: '1' },
  });
  const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  let lastLine = 'it ended at once';
  const endpoint = await new Promise<string | undefined>((resolve) => {
    void exited.then(() => resolve(undefined));
    createInterface(child.stderr).on('line', (line) => {
      lastLine = line || lastLine;
      const [, address] = /^WebDriver BiDi listening on (ws:\S+)/.exec(line) ?? [];
      if (address) resolve(address);
    });
  });
  if (!endpoint) throw new Failure(`${executable} did not start as a Firefox (${lastLine}).`);
  tieToThisProcess(child);
  return { child, endpoint, exited };
}
