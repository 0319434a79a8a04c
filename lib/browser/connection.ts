import type { Accounts } from '../crawl/connection/accounts';
import type { Challenger } from '../crawl/connection/challenges';
import type { Run } from '../store/records';

/** How a run's requests reach the network: its user agent, its proxy and its passwords. */
export interface Connection {
  /** Makes a tab's requests the run's. Call it before the tab first navigates. */
  adopt(tabId: number): Promise<void>;
  /** Who last demanded a password on the way to the URL's origin, and got none. */
  unmetAt(url: string): Challenger | undefined;
  /** Shows the browser's own password prompt for the URL. False when the user gives up. */
  promptAt(url: string, signal: AbortSignal): Promise<boolean>;
  /** Leaves the browser as it was found. */
  close(): Promise<void>;
}

export type OpenConnection = (run: Run, accounts: Accounts) => Promise<Connection>;

/** Where a worker's command offers the shared store. No proxy is to see what goes there. */
export function directHostsOf({ fleet }: Run): string[] {
  return fleet?.role === 'worker' ? [fleet.storeHost] : [];
}
