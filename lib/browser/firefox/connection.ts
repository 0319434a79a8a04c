import browser, { type WebRequest } from 'webextension-polyfill';
import type { Accounts } from '../../crawl/connection/accounts';
import { Challenges } from '../../crawl/connection/challenges';
import { type ProxyAddress, parseProxy } from '../../crawl/connection/proxy-address';
import { userAgentFor } from '../../crawl/connection/user-agents';
import type { Run } from '../../store/records';
import { type Connection, directHostsOf } from '../connection';
import { listen } from '../listen';
import { promptAt } from '../password-prompt';
import { answerChallenges } from '../passwords';
import { forgetScripts } from './script-memory';

const EVERYTHING = { urls: ['<all_urls>'] };

type IsOurs = (request: { tabId: number; originUrl?: string }) => boolean;

type Routed = Parameters<IsOurs>[0] & { url: string; type: string };

const tabAgents = new Map<number, string>();

/** What the probe is to make `navigator.userAgent` say in a tab. */
export function userAgentOf(tabId: number): string | undefined {
  return tabAgents.get(tabId);
}

/** An empty agent sends no header. */
function sendAgent(value: string, isOurs: IsOurs, until: AbortSignal): void {
  const rewrite = (request: WebRequest.OnBeforeSendHeadersDetailsType) => {
    if (!isOurs(request)) return {};
    const others = request.requestHeaders?.filter(({ name }) => !/^user-agent$/i.test(name)) ?? [];
    return { requestHeaders: value ? [...others, { name: 'User-Agent', value }] : others };
  };
  const { onBeforeSendHeaders } = browser.webRequest;
  listen(until, onBeforeSendHeaders, rewrite, EVERYTHING, ['blocking', 'requestHeaders']);
}

function routeThrough(
  { scheme, host, port }: ProxyAddress,
  takesProxy: (request: Routed) => boolean,
  until: AbortSignal,
): void {
  const type = scheme === 'socks5' ? 'socks' : scheme;
  const proxy = { type, host: host.replace(/[[\]]/g, ''), port, proxyDNS: scheme === 'socks5' };
  // The null ends the list: without it, Firefox goes round a proxy that is down.
  const choose = (request: Routed) => (takesProxy(request) ? [proxy, null] : undefined);
  listen(until, browser.proxy.onRequest, choose, EVERYTHING);
}

export async function openConnection(run: Run, accounts: Accounts): Promise<Connection> {
  const { settings } = run;
  const life = new AbortController();
  const tabIds = new Set<number>();
  const prompting = new Set<number>();
  const proxy = parseProxy(settings.proxy);
  const userAgent = userAgentFor(settings.userAgent, run.draglineVersion);
  const challenges = new Challenges(settings, accounts);
  const origins = new Set([location.origin]);
  const isOurs: IsOurs = ({ tabId, originUrl = '' }) =>
    tabIds.has(tabId) || (tabId < 0 && origins.has(URL.parse(originUrl)?.origin ?? ''));
  // What a site's service worker sends belongs to no tab, and must not go round the proxy.
  if (proxy) for (const url of accounts.startUrls) origins.add(new URL(url).origin);
  function takesProxy(request: Routed): boolean {
    if (directHostsOf(run).includes(new URL(request.url).host)) return false;
    const isOfTab = tabIds.has(request.tabId);
    if (isOfTab && request.type.endsWith('_frame')) origins.add(new URL(request.url).origin);
    return isOurs(request) || prompting.has(request.tabId);
  }

  const stopAnswering = answerChallenges(challenges, isOurs, run.manual);
  if (proxy) routeThrough(proxy, takesProxy, life.signal);
  if (userAgent !== undefined) sendAgent(userAgent, isOurs, life.signal);
  // What pages take from the memory caches raises no event, so those are emptied first.
  await browser.webRequest.handlerBehaviorChanged();

  async function adopt(tabId: number): Promise<void> {
    tabIds.add(tabId);
    if (userAgent) tabAgents.set(tabId, userAgent);
  }
  return {
    adopt,
    unmetAt: (url) => challenges.unmetAt(url),
    // The tab must use the run's proxy, but its demands are the user's to answer.
    promptAt: (url, signal) => promptAt(url, signal, (tabId) => void prompting.add(tabId)),
    async close() {
      stopAnswering();
      life.abort();
      forgetScripts();
      for (const tabId of tabIds) tabAgents.delete(tabId);
    },
  };
}
