import browser from 'webextension-polyfill';
import { InputError } from '../protocol/input-error';

/** All of them, because a page loads from other hosts and may write to them. */
const ALL_SITES = { origins: ['<all_urls>'] };

/** The user can withdraw it at any time, in the browser's own settings. */
export function hasSiteAccess(): Promise<boolean> {
  return browser.permissions.contains(ALL_SITES);
}

/** Must be called straight from a click. */
export function askForSiteAccess(): Promise<boolean> {
  return browser.permissions.request(ALL_SITES);
}

/** Without access the browser would load the pages and let nothing be read or blocked. */
export function withSiteAccess<Request, Reply>(
  handle: (request: Request) => Reply | Promise<Reply>,
): (request: Request) => Promise<Reply> {
  return async (request) => {
    if (await hasSiteAccess()) return handle(request);
    throw new InputError(
      'Dragline’s access to websites has been withdrawn. Start a run from its popup or side panel to give it again.',
    );
  };
}
