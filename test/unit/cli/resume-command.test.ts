import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../../cli/context';
import { resumeCommand } from '../../../cli/resume-command';

const run = { id: 'r1', counts: { captured: 3 }, settings: { maxPages: 10 } };

test('names only what the run would not be found or go on without', () => {
  expect(resumeCommand(run, DEFAULT_OPTIONS)).toBe('dragline resume r1');
  expect(
    resumeCommand({ ...run, settings: { maxPages: 3 } }, { profile: '/srv/p', browser: 'firefox' }),
  ).toBe('dragline resume r1 --profile /srv/p --browser firefox --max-pages N');
});

test('a shell reads the profile back as it was given', () => {
  const profile = `/srv/the "team's" $HOME \\ *`;
  const command = resumeCommand(run, { ...DEFAULT_OPTIONS, profile });
  const script = `dragline() { printf %s "$4"; }; ${command}`;
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(profile);
});
