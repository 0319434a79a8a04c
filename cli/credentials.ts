import { parseCookieFile } from '../lib/import/cookie-file';
import type { Credentials } from '../lib/protocol/messages';
import type { Bridge } from './bridge';
import type { Context } from './context';
import { readInput } from './read-input';

/**
 * Reads --cookies before any browser starts. The returned function gives a browser the cookies,
 * and resolves with the rest, which each run is given.
 */
export function readCredentials(
  { terminal }: Context,
  path: string | undefined,
): (bridge: Bridge) => Promise<Credentials> {
  const proxyPassword = process.env.DRAGLINE_PROXY_PASSWORD;
  if (path === undefined) return async () => ({ proxyPassword });
  const { cookies, localStorage: items, warnings } = readInput(path, parseCookieFile);
  for (const warning of warnings) terminal.alert(`${path}: ${warning}`);
  return async (bridge) => {
    const refused = await bridge.call('setCookies', cookies);
    if (refused.length) terminal.alert(`${path}: The browser did not take ${refused.join(', ')}.`);
    return { proxyPassword, localStorage: { items, stamp: String(Date.now()) } };
  };
}
