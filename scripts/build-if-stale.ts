import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { STAMP_FILE, sourceStamp } from './source-stamp';

if (!existsSync(STAMP_FILE) || readFileSync(STAMP_FILE, 'utf8') !== sourceStamp()) {
  console.error('Building Dragline.');
  const { status, stdout, stderr } = spawnSync('npm run build', { shell: true, encoding: 'utf8' });
  if (status !== 0) console.error(stdout, stderr);
  process.exitCode = status ?? 1;
}
