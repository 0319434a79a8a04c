import { execFileSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { profileOf } from '../../../cli/browser/start';
import { bin, dependencies } from '../../../package.json';
import { STAMP_FILE } from '../../../scripts/source-stamp';
import { serve } from '../../fixtures/server';
import { createWorkplace } from '../support/command';
import { EXTENSION_FOLDER, launchExtension } from '../support/extension';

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

test('the packed package crawls outside the checkout', async () => {
  // Packing the bundled dependencies would take most of this file's time, so they are linked.
  const source = join(scratch, 'source');
  cpSync('.output', join(source, '.output'), { recursive: true });
  cpSync('package.json', join(source, 'package.json'));
  const packed = execFileSync('npm', ['pack', '--ignore-scripts', '--silent'], { cwd: source });
  execFileSync('tar', ['xzf', String(packed).trim().split('\n').at(-1), '-C', scratch], {
    cwd: source,
  });
  for (const name of Object.keys(dependencies)) {
    mkdirSync(join(installed, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(installed, 'node_modules', name));
  }
  const { code, stdout } = await place.run('crawl', site.url(), '--json');
  expect(JSON.parse(stdout)).toMatchObject({ counts: { captured: 1 }, files: [{}] });
  expect(code).toBe(0);
});

test('a rebuilt extension runs its new code on that profile, and the run is still there', async () => {
  const extension = join(installed, '.output', basename(EXTENSION_FOLDER));
  restamp(extension, 'rebuilt');
  const profile = profileOf(place.browser, place.profile);
  const { send, close, exportRun } = await launchExtension({ profile, extension });
  try {
    expect(await send('app.build')).toEqual({ stamp: 'rebuilt' });
    const [run] = await send('run.list');
    const [csv] = await exportRun(run.id, 'csv');
    expect(readFileSync(csv, 'utf8')).toContain('Home');
  } finally {
    await close();
  }
});

test('the run is still there after the install is moved', async () => {
  const moved = join(scratch, 'moved here');
  renameSync(installed, moved);
  const elsewhere = await createWorkplace({ command: join(moved, bin.dragline) });
  onTestFinished(elsewhere.close);
  const { stdout } = await elsewhere.run('runs', '--profile', place.profile);
  expect(stdout).toContain(new URL(site.url()).host);
});
