import browser from 'webextension-polyfill';
import type { Urgency, WatchMessage } from './messages';
import { veilSecrets } from './veil';
import { Watcher } from './watcher';

let watcher: Watcher | undefined;
let veiledAt = 0;

async function send(message: WatchMessage): Promise<void> {
  try {
    await browser.runtime.sendMessage(message);
  } catch {
    // The extension was reloaded or removed, and this script is left over.
    if (!browser.runtime?.id) watcher?.gone();
  }
}

function watching(): Watcher {
  watcher ??= new Watcher(send, () => {
    watcher = undefined;
  });
  return watcher;
}

/** The content script's calls for recording. */
export const watchCalls = {
  watch: (): void => void watching(),
  /** Resolves once the report, if there is one, has reached the background. */
  sendReport: (urgency: Urgency): Promise<void> => watching().report(urgency),
  isUnsaved: (): boolean => watcher?.isUnsaved ?? false,
  isAsReported: (): boolean => watcher?.isAsReported ?? false,
  stopWatching: (): void => watcher?.gone(),
  veilSecrets(isOn: boolean): void {
    veilSecrets(isOn);
    if (isOn) veiledAt = performance.now();
    else watcher?.pictured(performance.now() - veiledAt);
  },
};
