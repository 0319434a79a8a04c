// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** @param {string} path */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its own copy of the lock file as the last step of an install.
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error("Installing Dragline's npm packages.");
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
