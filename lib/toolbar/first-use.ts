import browser from 'webextension-polyfill';

const KEY = 'noticeAccepted';

/** Whether the user has confirmed the notice that says what is recorded and where it stays. */
export async function hasAcceptedNotice(): Promise<boolean> {
  return (await browser.storage.local.get(KEY))[KEY] === true;
}

export function acceptNotice(): Promise<void> {
  return browser.storage.local.set({ [KEY]: true });
}

/** Calls back when the notice is accepted on any screen. Returns the way to stop listening. */
export function onNoticeAccepted(callback: () => void): () => void {
  const listener = (changes: object) => KEY in changes && callback();
  browser.storage.local.onChanged.addListener(listener);
  return () => browser.storage.local.onChanged.removeListener(listener);
}
