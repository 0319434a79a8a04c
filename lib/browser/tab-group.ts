import browser, { type Tabs } from 'webextension-polyfill';
import { listen } from './listen';

const GROUP_TITLE = 'Dragline';
const OWNED_TABS = 'crawlTabs';

const owned = new Set<number>();
let groupId: number | undefined;
let grouping: Promise<unknown> = Promise.resolve();

/** Session storage outlives the worker, so its successor can close what a killed one left. */
function remember(): Promise<void> {
  return browser.storage.session.set({ [OWNED_TABS]: [...owned] });
}

async function createTab(): Promise<Tabs.Tab | undefined> {
  const url = 'about:blank';
  const [window] = await browser.windows.getAll({ windowTypes: ['normal'] });
  if (window) return browser.tabs.create({ url, active: false });
  return (await browser.windows.create({ url, focused: false }))?.tabs?.[0];
}

async function joinGroup(tabId: number): Promise<void> {
  // The group goes when its last tab does.
  groupId = await browser.tabs
    .group({ tabIds: tabId, groupId })
    .catch(() => browser.tabs.group({ tabIds: tabId }));
  await browser.tabGroups.update(groupId, { title: GROUP_TITLE, color: 'cyan', collapsed: true });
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
    browser.tabs.update(tabId, { muted: true, autoDiscardable: false }),
  ]);
  tuckAway(tabId);
  return tabId;
}

export async function bringForward(tabId: number): Promise<void> {
  await grouping;
  await browser.tabs.ungroup(tabId);
  const tab = await browser.tabs.update(tabId, { active: true });
  await browser.windows.update(tab.windowId as number, { focused: true });
}

export async function closeOwnedTab(tabId: number): Promise<void> {
  await browser.tabs.remove(tabId).catch(() => {});
  owned.delete(tabId);
  await remember();
}

/** The probe stops `window.open`; this closes what a link's or a form's target opens. */
export function closePopups(openerId: number, mayOpen: () => boolean, until: AbortSignal): void {
  const close = ({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }): void => {
    if (sourceTabId === openerId && !mayOpen()) void closeOwnedTab(tabId);
  };
  listen(until, browser.webNavigation.onCreatedNavigationTarget, close);
}

/** Closes the tabs of a crawl whose worker was killed, or that the browser restored at its start. */
export async function closeLeftoverTabs(): Promise<void> {
  let tabIds = (await browser.storage.session.get(OWNED_TABS))[OWNED_TABS] as number[] | undefined;
  if (!tabIds) {
    const groups = await browser.tabGroups.query({ title: GROUP_TITLE, color: 'cyan' });
    const tabs = await Promise.all(groups.map(({ id }) => browser.tabs.query({ groupId: id })));
    tabIds = tabs.flat().flatMap(({ id }) => id ?? []);
  }
  await Promise.all(tabIds.map(closeOwnedTab));
}

export function isCrawlTab(tabId: number): boolean {
  return owned.has(tabId);
}
