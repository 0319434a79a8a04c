import browser, { type Permissions } from 'webextension-polyfill';

const HISTORY: Permissions.Permissions = { permissions: ['history'] };

/** The option is the permission itself: while it is off, Dragline cannot read the history at all. */
export function cleansHistory(): Promise<boolean> {
  return browser.permissions.contains(HISTORY);
}

/** Must be called straight from a click. Returns the option's state afterwards. */
export async function setCleansHistory(wanted: boolean): Promise<boolean> {
  await (wanted ? browser.permissions.request(HISTORY) : browser.permissions.remove(HISTORY));
  return cleansHistory();
}
