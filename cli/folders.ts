import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the platform keeps an application's data for this user. */
export function dataFolder(): string {
  const { LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'Dragline');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/Dragline');
  return join(XDG_DATA_HOME || join(homedir(), '.local/share'), 'dragline');
}
