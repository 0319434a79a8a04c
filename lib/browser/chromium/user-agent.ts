import { Session } from './session';

const WORKER_RULE = 1;
const TAB_RULE = 2;

/** These would name the real browser beside the chosen agent. */
const CLIENT_HINTS = ['sec-ch-ua', 'sec-ch-ua-mobile', 'sec-ch-ua-platform'];

function setRule(
  id: number,
  userAgent: string,
  condition: chrome.declarativeNetRequest.RuleCondition,
): Promise<void> {
  const removed = userAgent ? CLIENT_HINTS : ['user-agent', ...CLIENT_HINTS];
  const requestHeaders: chrome.declarativeNetRequest.ModifyHeaderInfo[] = removed.map((header) => ({
    header,
    operation: 'remove',
  }));
  if (userAgent) requestHeaders.push({ header: 'user-agent', operation: 'set', value: userAgent });
  return chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: [id],
    addRules: [{ id, condition, action: { type: 'modifyHeaders', requestHeaders } }],
  });
}

/** For the fetches that the extension makes itself. An empty agent sends no header. */
export function setWorkerAgent(userAgent: string): Promise<void> {
  return setRule(WORKER_RULE, userAgent, {
    tabIds: [chrome.tabs.TAB_ID_NONE],
    initiatorDomains: [chrome.runtime.id],
  });
}

/** For every request of these tabs. */
export function setTabsAgent(userAgent: string, tabIds: number[]): Promise<void> {
  // Unless its types are named, a rule leaves the top document alone.
  const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType);
  return setRule(TAB_RULE, userAgent, { tabIds, resourceTypes });
}

/** Makes `navigator.userAgent` agree with the header, for pages that choose their look by it. */
export async function tellScripts(userAgent: string, tabId: number): Promise<void> {
  const session = Session.of(tabId);
  await session?.onEveryTarget((child) =>
    session.send('Network.setUserAgentOverride', { userAgent }, child),
  );
}

export function restoreUserAgent(): Promise<void> {
  return chrome.declarativeNetRequest.updateSessionRules({
    removeRuleIds: [WORKER_RULE, TAB_RULE],
  });
}
