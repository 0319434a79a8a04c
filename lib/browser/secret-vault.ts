import browser from 'webextension-polyfill';
import type { SecretVault } from '../capture/redact/memory';

/** Session storage outlives the background worker, stays in memory, and is closed to web pages. */
export function secretVault(runId: string): SecretVault {
  const key = `secrets:${runId}`;
  return {
    read: async () => ((await browser.storage.session.get(key))[key] as string[] | undefined) ?? [],
    write: (secrets) =>
      secrets.length > 0
        ? browser.storage.session.set({ [key]: secrets })
        : browser.storage.session.remove(key),
  };
}
