import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

// On a package that builds in no time, since Dragline's own build takes a minute.
test('a global install from a git URL outlives the clone that it was built in', () => {
  const folder = mkdtempSync(join(tmpdir(), 'dragline-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const run = (command, ...more) => {
    const [program, ...args] = command.split(' ');
    execFileSync(program, [...args, ...more], { cwd: folder, stdio: 'pipe' });
  };
  const scripts = { prepare: 'node unlink-clone.mjs && echo built > output' };
  const manifest = { name: 'sample', version: '1.0.0', scripts };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  cpSync('scripts/unlink-clone.mjs', join(folder, 'unlink-clone.mjs'));
  run('git init');
  run('git add .');
  run('git -c user.name=test -c user.email=test@test -c commit.gpgSign=false commit -m sample');

  run('npm install -g --no-audit --prefix installed', `git+file://${folder}`);
  expect(readFileSync(join(folder, 'installed/lib/node_modules/sample/output'), 'utf8')).toBe(
    'built\n',
  );
});
