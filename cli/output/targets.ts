import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { FORMATS, RUN_FORMATS } from '../../lib/export/catalog';
import { InputError } from '../../lib/protocol/input-error';
import type { ExportFormat } from '../../lib/store/records';
import { fileProblem } from '../failure';

export const ENDING_LIST = RUN_FORMATS.map((format) => FORMATS[format].ending).join(', ');

export interface Target {
  path: string;
  format: ExportFormat;
}

function whyUnwritable(path: string): string | undefined {
  try {
    if (!existsSync(dirname(path))) return 'its folder does not exist';
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile())
      return `it is ${existing.isDirectory() ? 'a folder' : 'not a plain file'}`;
    if (!statSync(dirname(path)).isDirectory()) return 'its folder is a file';
    accessSync(dirname(path), constants.W_OK);
    if (existing) accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return fileProblem(error);
  }
}

function targetAt(given: string): Target {
  const path = resolve(given);
  const problem = whyUnwritable(path);
  if (problem) throw new InputError(`Cannot write "${given}": ${problem}.`);
  const format = RUN_FORMATS.find((format) =>
    basename(path).toLowerCase().endsWith(FORMATS[format].ending),
  );
  if (!format) throw new InputError(`--out must end in one of ${ENDING_LIST}, not "${given}".`);
  return { path, format };
}

/** Checks the --out paths, so that no crawl is spent on a file that cannot be written. */
export function checkTargets(paths: string[], inputs: (string | undefined)[] = []): Target[] {
  const input = inputs.find(
    (input) => input && paths.some((path) => resolve(path) === resolve(input)),
  );
  if (input) throw new InputError(`--out would replace the input file "${input}".`);
  const targets = paths.map(targetAt);
  return [...new Map(targets.map((target) => [target.path, target])).values()];
}

/** Files in the current folder, named after the site and the day, that replace nothing. */
export function defaultTargets(startUrl = '', formats: ExportFormat[] = []): Target[] {
  const host =
    URL.parse(startUrl)
      ?.hostname.replace(/[^\w.-]+/g, '_')
      .slice(0, 100) || 'dragline';
  const stem = `${host}-${new Date().toLocaleDateString('sv')}`;
  const wanted = RUN_FORMATS.filter((format) => formats.includes(format));
  return (wanted.length ? wanted : ['zip' as const]).map((format) => {
    let name = stem + FORMATS[format].ending;
    for (let copy = 2; existsSync(name); copy++) name = `${stem}-${copy}${FORMATS[format].ending}`;
    return targetAt(name);
  });
}
