import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Holds the stamp of the last complete build. */
export const STAMP_FILE = '.output/stamp';

const SOURCE_FOLDERS = ['cli', 'components', 'entrypoints', 'lib', 'modules', 'public'];
const SOURCE_FILES = ['package.json', 'wxt.config.ts'];

/** Names a build by what it is made from, so the same sources give the same bytes. */
export function sourceStamp(): string {
  const inFolders = SOURCE_FOLDERS.filter((folder) => existsSync(folder)).flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256');
  for (const path of [...SOURCE_FILES, ...inFolders.sort(), 'package-lock.json']) {
    if (existsSync(path) && statSync(path).isFile()) hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}
