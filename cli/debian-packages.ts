import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Failure } from './failure';

const OS_RELEASE = '/etc/os-release';

/** Debian itself: Ubuntu's chromium package is a snap, which cannot read the extension's folder. */
export function canInstallPackages(): boolean {
  return (
    process.getuid?.() === 0 &&
    existsSync(OS_RELEASE) &&
    /^ID=debian$/m.test(readFileSync(OS_RELEASE, 'utf8'))
  );
}

export function installPackages(names: string[], say: (text: string) => void): void {
  say(`Installing Debian's ${names.join(', ')} with apt-get.`);
  const apt = (...args: string[]) =>
    spawnSync('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...args], {
      // On stderr, to keep stdout for the command's answer.
      stdio: ['ignore', 2, 2],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  // One unreachable source fails the update, though the packages may well be had from the rest.
  apt('update');
  if (apt('install', '--yes', '--no-install-recommends', ...names).status !== 0) {
    throw new Failure(`apt-get could not install ${names.join(', ')}.`);
  }
}
