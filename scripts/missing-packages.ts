import { existsSync, readFileSync } from 'node:fs';
import { findOnPath } from '../cli/browser/find';

const LIST = new URL('./system-packages', import.meta.url);

/** Those of the listed packages that this machine lacks. */
export function missingPackages(): string[] {
  const rows = readFileSync(LIST, 'utf8').matchAll(/^([^#\s]\S*)\s+(\S+)/gm);
  return [...rows]
    .filter(([, , sign = '']) => !(sign.startsWith('/') ? existsSync(sign) : findOnPath(sign)))
    .map(([, name = '']) => name);
}
