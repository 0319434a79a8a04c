import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { bin, dependencies } from '../../../package.json';
import { STAMP_FILE } from '../../../scripts/source-stamp';
import { serve } from '../../fixtures/server';
import { createWorkplace } from '../support/command';
import { launchExtension } from '../support/extension';

const scratch = mkdtempSync(join(tmpdir(), 'dragline-test-'));
const installed = join(scratch, 'package');
const site = await serve({ '/': '<title>Home</title><p>Hello' });
const place = await createWorkplace({ command: join(installed, bin.dragline) });
afterAll(async () => {
  await Promise.all([place.close(), site.close()]);
  rmSync(scratch, { recursive: true });
});

/** Stands for a rebuild: other code, under the same version and in the same folder. */
function restamp(extension: string, stamp: string) {
  const oldStamp = readFileSync(STAMP_FILE, 'utf8');
  const scripts = readdirSync(extension, { recursive: true }).filter((name) =>
    name.endsWith('.js'),
  );
  for (const path of scripts.map((name) => join(extension, name))) {
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(oldStamp, stamp));
  }
}

test('the packed package crawls outside the checkout, with only its declared dependencies', async () => {
  const packed = execFileSync('npm', [
    'pack',
    '--ignore-scripts',
    '--silent',
    '--pack-destination',
    scratch,
  ]);
  execFileSync('tar', ['xzf', String(packed).trim().split('\n').at(-1)], { cwd: scratch });
  for (const name of Object.keys(dependencies)) {
    mkdirSync(join(installed, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(installed, 'node_modules', name));
  }
  const { code, stdout } = await place.run('crawl', site.url(), '--json');
  expect(JSON.parse(stdout)).toMatchObject({ counts: { captured: 1 }, files: [{}] });
  expect(code).toBe(0);
});

test('a rebuilt extension runs its new code on that profile, and the run is still there', async () => {
  const extension = join(installed, '.output/chrome-mv3');
  restamp(extension, 'rebuilt');
  const { send, close, exportRun } = await launchExtension({ profile: place.profile, extension });
  try {
    expect(await send('app.build')).toEqual({ stamp: 'rebuilt' });
    const [run] = await send('run.list');
    const [csv] = await exportRun(run.id, 'csv');
    expect(readFileSync(csv, 'utf8')).toContain('Home');
  } finally {
    await close();
  }
});
