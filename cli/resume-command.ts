import type { Run } from '../lib/store/records';
import { type CommonOptions, DEFAULT_OPTIONS } from './context';

function quoted(word: string): string {
  if (/^[\w./:-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** What to type to go on with a run. It is found only with the profile and browser that made it. */
export function resumeCommand({ id, counts, settings }: Run, options: CommonOptions): string {
  const flags = (['profile', 'browser'] as const)
    .filter((name) => options[name] !== DEFAULT_OPTIONS[name])
    .map((name) => `--${name} ${quoted(options[name])}`);
  if (counts.captured >= settings.maxPages) flags.push('--max-pages N');
  return ['dragline resume', id, ...flags].join(' ');
}
