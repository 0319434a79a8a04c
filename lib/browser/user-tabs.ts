import browser, { type Runtime, type WebNavigation } from 'webextension-polyfill';
import type { WatchMessage } from '../page/watch/messages';
import { listen } from './listen';
import { errorName, verdictOnError } from './network-errors';
import type { RecordingBrowser, TabEvent } from './recording';
import { watchDownloads } from './user-downloads';

type Listener = (event: TabEvent) => void;
type Commit = WebNavigation.OnCommittedDetailsType & {
  documentId?: string;
  documentLifecycle?: string;
};
type Failure = WebNavigation.OnErrorOccurredDetailsType & { error?: string };

const MOST_WAITING = 20;

function causeOf({
  frameId,
  transitionType,
  transitionQualifiers,
}: Commit): 'form' | 'user' | 'page' {
  if (frameId !== 0) return transitionType === 'manual_subframe' ? 'form' : 'page';
  if (transitionType === 'form_submit') return 'form';
  const isRefresh = transitionType === 'reload' || transitionQualifiers.includes('client_redirect');
  return isRefresh ? 'page' : 'user';
}

/** These are heard only while recording: otherwise each of the user's pages would wake the worker. */
function listenToTabs(listener: Listener, until: AbortSignal): void {
  const { tabs, webNavigation } = browser;
  listen(until, webNavigation.onCommitted, (commit: Commit) => {
    const { tabId, frameId, documentId, url, documentLifecycle } = commit;
    if (documentLifecycle === 'prerender') return;
    listener({ type: 'committed', tabId, frameId, documentId, url, by: causeOf(commit) });
  });
  listen(until, webNavigation.onErrorOccurred, ({ tabId, frameId, url, error = '' }: Failure) => {
    const name = errorName(error);
    // The user, or the page, went elsewhere or started a download instead.
    if (frameId !== 0 || name === 'ERR_ABORTED') return;
    listener({ type: 'failed', tabId, url, verdict: verdictOnError(name) });
  });
  listen(until, webNavigation.onCreatedNavigationTarget, ({ sourceTabId, tabId }) =>
    listener({ type: 'opened', tabId: sourceTabId, openedId: tabId }),
  );
  listen(until, tabs.onActivated, ({ tabId }) => listener({ type: 'activated', tabId }));
  listen(until, tabs.onRemoved, (tabId) => listener({ type: 'closed', tabId }));
}

/** To be called as the background starts, so that a watcher's message can wake it. */
export function userTabs(adopt: RecordingBrowser['adopt']): RecordingBrowser {
  /** What woke the background, until the recording has been picked up again. */
  let waiting: TabEvent[] | undefined = [];
  let current: Listener | undefined;

  browser.runtime.onMessage.addListener((given: unknown, sender: Runtime.MessageSender) => {
    const { id, tab, frameId = 0, documentId } = sender as typeof sender & { documentId?: string };
    const message = given as WatchMessage | undefined;
    if (!message?.watch || id !== browser.runtime.id || tab?.id === undefined) return undefined;
    const event: TabEvent = { type: 'message', tabId: tab.id, frameId, documentId, message };
    if (current) current(event);
    else if (waiting && waiting.length < MOST_WAITING) waiting.push(event);
    return Promise.resolve();
  });

  return {
    adopt,
    watchDownloads,
    listen(listener) {
      const listening = new AbortController();
      listenToTabs(listener, listening.signal);
      current = listener;
      for (const event of waiting ?? []) listener(event);
      waiting = undefined;
      return () => {
        current = undefined;
        listening.abort();
      };
    },
    open: async () => (await browser.tabs.create({ url: 'about:blank' })).id as number,
    navigate: async (tabId, url) => void (await browser.tabs.update(tabId, { url })),
    async urlOf(tabId) {
      const tab = await browser.tabs.get(tabId).catch(() => undefined);
      return tab && !tab.incognito ? (tab.url ?? '') : undefined;
    },
    frontTab: async () =>
      (await browser.tabs.query({ active: true, lastFocusedWindow: true }))[0]?.id,
    rememberTabs: (runId, tabIds) => browser.storage.session.set({ [`tabs:${runId}`]: tabIds }),
    async recallTabs(runId) {
      const key = `tabs:${runId}`;
      return (await browser.storage.session.get(key))[key] as number[] | undefined;
    },
  };
}
