const GROUP_TITLE = 'Dragline';
const OWNED_TABS = 'crawlTabs';

const owned = new Set<number>();
let groupId: number | undefined;
let grouping: Promise<unknown> = Promise.resolve();

/** Session storage outlives the worker, so its successor can close what a killed one left. */
function remember(): Promise<void> {
  return chrome.storage.session.set({ [OWNED_TABS]: [...owned] });
}

async function createTab(): Promise<chrome.tabs.Tab | undefined> {
  const url = 'about:blank';
  const [window] = await chrome.windows.getAll({ windowTypes: ['normal'] });
  if (window) return chrome.tabs.create({ url, active: false });
  return (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
}

async function joinGroup(tabId: number): Promise<void> {
  // The group goes when its last tab does.
  groupId = await chrome.tabs
    .group({ tabIds: tabId, groupId })
    .catch(() => chrome.tabs.group({ tabIds: tabId }));
  await chrome.tabGroups.update(groupId, { title: GROUP_TITLE, color: 'cyan', collapsed: true });
}

/** Puts a tab in the crawl's collapsed group. Not waited for: it only tidies the tab strip. */
export function tuckAway(tabId: number): void {
  grouping = grouping.then(() => joinGroup(tabId)).catch(() => {});
}

export async function openOwnedTab(): Promise<number> {
  const tabId = (await createTab())?.id;
  if (tabId === undefined) throw new Error('The browser opened no tab.');
  owned.add(tabId);
  await Promise.all([
    remember(),
    chrome.tabs.update(tabId, { muted: true, autoDiscardable: false }),
  ]);
  tuckAway(tabId);
  return tabId;
}

export async function bringForward(tabId: number): Promise<void> {
  await grouping;
  await chrome.tabs.ungroup(tabId);
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

export async function closeOwnedTab(tabId: number): Promise<void> {
  await chrome.tabs.remove(tabId).catch(() => {});
  owned.delete(tabId);
  await remember();
}

/** Closes the tabs of a crawl whose worker was killed, or that the browser restored at its start. */
export async function closeLeftoverTabs(): Promise<void> {
  const stored = await chrome.storage.session.get<Record<string, number[]>>(OWNED_TABS);
  let tabIds = stored[OWNED_TABS];
  if (!tabIds) {
    const groups = await chrome.tabGroups.query({ title: GROUP_TITLE, color: 'cyan' });
    const tabs = await Promise.all(groups.map(({ id }) => chrome.tabs.query({ groupId: id })));
    tabIds = tabs.flat().flatMap(({ id }) => id ?? []);
  }
  await Promise.all(tabIds.map(closeOwnedTab));
}

export function isCrawlTab(tabId: number): boolean {
  return owned.has(tabId);
}
