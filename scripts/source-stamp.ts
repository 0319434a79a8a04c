import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';

/** Holds the stamp of the last complete build. */
export const STAMP_FILE = '.output/stamp';

const SOURCE_FOLDERS = ['cli', 'components', 'entrypoints', 'lib', 'modules', 'public', 'scripts'];
const SOURCE_FILES = ['package.json', 'package-lock.json', 'tsconfig.json', 'wxt.config.ts'];

/** The files at any depth, as sorted paths from the folder. Hidden ones are an editor's or a system's. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !basename(name).startsWith('.') && statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, '/'))
    .sort();
}

/** All that a build is made from. */
export function sourcePaths(): string[] {
  const inFolder = (folder: string) => filesIn(folder).map((name) => `${folder}/${name}`);
  return [...SOURCE_FILES, ...SOURCE_FOLDERS.flatMap(inFolder)];
}

/** Names a build by what it is made from, so the same sources give the same bytes. */
export function sourceStamp(): string {
  const hash = createHash('sha256');
  for (const path of sourcePaths()) hash.update(path).update(readFileSync(path));
  return hash.digest('hex').slice(0, 16);
}
