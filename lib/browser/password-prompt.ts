import browser from 'webextension-polyfill';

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
  const onResponse = ({ statusCode }: { statusCode: number }) => {
    if (!REFUSALS.includes(statusCode)) resolve(true);
  };
  const onClosed = (closedId: number) => closedId === tabId && resolve(false);
  const giveUp = () => resolve(false);

  browser.webRequest.onResponseStarted.addListener(onResponse, {
    urls: ['<all_urls>'],
    tabId,
    types: ['main_frame'],
  });
  browser.tabs.onRemoved.addListener(onClosed);
  signal.addEventListener('abort', giveUp);
  try {
    await browser.tabs.update(tabId, { url });
    await browser.windows.update(windowId, { focused: true });
    return !signal.aborted && (await promise);
  } finally {
    browser.webRequest.onResponseStarted.removeListener(onResponse);
    browser.tabs.onRemoved.removeListener(onClosed);
    signal.removeEventListener('abort', giveUp);
    // The user may have closed it.
    await browser.tabs.remove(tabId).catch(() => {});
  }
}
