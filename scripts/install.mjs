// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

// npm writes this list of what it installed as the last step of an install.
const installed = packagesIn('node_modules/.package-lock.json');
const isLacking = Object.entries(packagesIn('package-lock.json')).some(
  ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
);

if (isLacking) {
  console.error("Installing Dragline's npm packages.");
  // Under `npm install -g <git URL>`, this inherits the -g.
  const command =
    'npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
}
