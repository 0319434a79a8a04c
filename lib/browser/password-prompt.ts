import browser from 'webextension-polyfill';
import { orAbort } from '../crawl/wait';
import { listen } from './listen';

const REFUSALS = [401, 407];

/**
 * The browser keeps what is typed into its prompt and uses it for every tab and for the extension's
 * fetches. So one ordinary tab serves the whole run, and the extension never sees the password.
 */
export async function promptAt(
  url: string,
  signal: AbortSignal,
  onTab?: (tabId: number) => void,
): Promise<boolean> {
  signal.throwIfAborted();
  const { id: tabId = -1, windowId = -1 } = await browser.tabs.create({ url: 'about:blank' });
  onTab?.(tabId);
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const waiting = new AbortController();
  listen(
    waiting.signal,
    browser.webRequest.onResponseStarted,
    ({ statusCode }) => REFUSALS.includes(statusCode) || resolve(true),
    { urls: ['<all_urls>'], tabId, types: ['main_frame'] },
  );
  listen(
    waiting.signal,
    browser.tabs.onRemoved,
    (closedId) => closedId === tabId && resolve(false),
  );
  try {
    await browser.tabs.update(tabId, { url });
    await browser.windows.update(windowId, { focused: true });
    return await orAbort(promise, signal).catch(() => false);
  } finally {
    waiting.abort();
    // The user may have closed it.
    await browser.tabs.remove(tabId).catch(() => {});
  }
}
