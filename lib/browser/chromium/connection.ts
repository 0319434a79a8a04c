import type { Accounts } from '../../crawl/connection/accounts';
import { Challenges } from '../../crawl/connection/challenges';
import { parseProxy } from '../../crawl/connection/proxy-address';
import { userAgentFor } from '../../crawl/connection/user-agents';
import type { Run } from '../../store/records';
import { type Connection, directHostsOf } from '../connection';
import { promptAt } from '../password-prompt';
import { answerChallenges } from '../passwords';
import { restoreProxy, setProxy } from './proxy';
import { restoreUserAgent, setTabsAgent, setWorkerAgent, tellScripts } from './user-agent';

/** Undoes what a run set. A proxy setting outlives the browser, so this is also due at start. */
export async function restoreConnection(): Promise<void> {
  await Promise.all([restoreProxy(), restoreUserAgent()]);
}

export async function openConnection(run: Run, accounts: Accounts): Promise<Connection> {
  const { settings } = run;
  const tabIds = new Set<number>();
  const proxy = parseProxy(settings.proxy);
  const userAgent = userAgentFor(settings.userAgent, run.draglineVersion);
  const challenges = new Challenges(settings, accounts);
  const isOurs = ({ tabId, initiator }: { tabId: number; initiator?: string }): boolean =>
    tabIds.has(tabId) || (tabId === chrome.tabs.TAB_ID_NONE && initiator === location.origin);
  const stopAnswering = answerChallenges(challenges, isOurs, run.manual);

  async function close(): Promise<void> {
    stopAnswering();
    await restoreConnection();
  }

  async function adopt(tabId: number): Promise<void> {
    tabIds.add(tabId);
    if (userAgent === undefined) return;
    await Promise.all([setTabsAgent(userAgent, [...tabIds]), tellScripts(userAgent, tabId)]);
  }

  try {
    if (proxy) await setProxy(proxy, accounts.startUrls, directHostsOf(run));
    if (userAgent !== undefined) await setWorkerAgent(userAgent);
  } catch (error) {
    await close();
    throw error;
  }
  return { adopt, unmetAt: (url) => challenges.unmetAt(url), promptAt, close };
}
