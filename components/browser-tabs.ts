import browser from 'webextension-polyfill';

export async function showTab(tabId: number): Promise<void> {
  const { windowId } = await browser.tabs.update(tabId, { active: true });
  if (windowId !== undefined) await browser.windows.update(windowId, { focused: true });
}

/** Shows the library at `route`, such as `/workflows`, in the tab that has it open if there is one. */
export async function openLibrary(route = '/'): Promise<void> {
  const page = browser.runtime.getURL('/library.html');
  const url = `${page}#${route}`;
  const open = (await browser.tabs.query({})).find((tab) => tab.url?.startsWith(page));
  if (open?.id === undefined) {
    await browser.tabs.create({ url });
  } else {
    await browser.tabs.update(open.id, { url });
    await showTab(open.id);
  }
}
