import type { ProxyAddress } from '../../crawl/connection/proxy-address';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** Chromium has one proxy setting, so this affects all of the browser until `restoreProxy`. */
export async function setProxy(
  singleProxy: ProxyAddress,
  startUrls: string[],
  directHosts: string[],
): Promise<void> {
  // Chromium goes round a proxy to reach this machine, unless that rule is taken away.
  const isLocal = startUrls.some((url) => LOOPBACK.test(new URL(url).hostname));
  const rules = { singleProxy, bypassList: isLocal ? ['<-loopback>', ...directHosts] : [] };
  await chrome.proxy.settings.set({ scope: 'regular', value: { mode: 'fixed_servers', rules } });

  const { levelOfControl } = await chrome.proxy.settings.get({});
  if (levelOfControl !== 'controlled_by_this_extension') {
    throw new Error(
      "The run cannot use its proxy: a policy or another extension controls the browser's.",
    );
  }
}

export function restoreProxy(): Promise<void> {
  return chrome.proxy.settings.clear({ scope: 'regular' });
}
