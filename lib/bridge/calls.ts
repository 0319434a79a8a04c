import browser from 'webextension-polyfill';
import { setCookies } from '../browser/cookies';
import { heldFiles } from '../export/held-files';
import { BUILD_STAMP } from '../protocol/build-stamp';
import type { CommandName } from '../protocol/messages';
import { send } from '../protocol/transport';
import type { Database } from '../store/database';
import { type ReasonTally, tallyReasons } from './reason-tally';

/** What the command can do inside the extension. Arguments and results travel as JSON. */
export interface BridgeCalls {
  send(command: CommandName, request?: unknown): Promise<unknown>;
  /** A page is read from disk afresh, but Chromium may run a background script that it cached. */
  isBackgroundCurrent(): Promise<boolean>;
  tallyReasons(runId: string): Promise<ReasonTally[]>;
  /** Redacted, and by site. A cancelled run has none. */
  startUrls(runId: string): Promise<string[] | undefined>;
  /** Uploads one file of a held export to the command. */
  putHeldFile(jobId: string, name: string, url: string): Promise<void>;
  /** Shows a page, or else the library, and gives its tab's ID. */
  openTab(url?: string): Promise<number | undefined>;
  hasTab(tabId?: number): Promise<boolean>;
  minimiseWindow(): Promise<void>;
  setCookies: typeof setCookies;
}

export function createBridgeCalls(db: Database): BridgeCalls {
  return {
    send: send as BridgeCalls['send'],
    isBackgroundCurrent: () =>
      send('app.build').then(
        ({ stamp }) => stamp === BUILD_STAMP,
        () => false,
      ),
    tallyReasons: (runId) => tallyReasons(db, runId),
    startUrls: async (runId) => (await db.startLists.get(runId))?.urls.flat().map(({ url }) => url),
    async putHeldFile(jobId, name, url) {
      const body = (await heldFiles(jobId)).find((file) => file.name === name);
      await fetch(url, { method: 'PUT', body, credentials: 'omit' });
    },
    async openTab(url) {
      return (await browser.tabs.create({ url: url ?? browser.runtime.getURL('/library.html') }))
        .id;
    },
    async minimiseWindow() {
      await browser.windows.update(browser.windows.WINDOW_ID_CURRENT, { state: 'minimized' });
    },
    hasTab: async (tabId) => (await browser.tabs.query({})).some((tab) => tab.id === tabId),
    setCookies,
  };
}
