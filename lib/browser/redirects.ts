import browser, { type WebRequest } from 'webextension-polyfill';
import { traits } from '#platform/traits';
import type { Exchange, Header } from '../capture/exchange';
import { orAbort } from '../crawl/wait';
import { errorName } from './network-errors';

type Redirect = Pick<Exchange, 'status' | 'statusText' | 'headers'>;

interface Watcher {
  redirected(redirect: Redirect): void;
  failed(error: string): void;
  isChallenged?: boolean;
}

export interface RedirectWatch {
  redirect(signal: AbortSignal): Promise<Redirect>;
  /** The browser's name for the error, where `fetch` says only that it failed. */
  failure(): Promise<string | undefined>;
  stop(): void;
}

const FAILURE_WAIT_MS = 200;
const OWN_REQUESTS: WebRequest.RequestFilter = {
  urls: ['http://*/*', 'https://*/*'],
  types: ['xmlhttprequest'],
  tabId: -1,
};

const watchers = new Map<string, Set<Watcher>>();

type Answer = WebRequest.OnHeadersReceivedDetailsType;

function onRedirect(details: Answer & { redirectUrl: string }): void {
  const headers = (details.responseHeaders ?? [])
    .filter(({ name }) => name.toLowerCase() !== 'location')
    .map(({ name, value = '' }): Header => [name, value]);
  headers.push(['Location', details.redirectUrl]);
  const statusText = details.statusLine.split(' ').slice(2).join(' ');
  for (const watcher of watchers.get(details.url) ?? []) {
    watcher.redirected({ status: details.statusCode, statusText, headers });
  }
}

/** Where no event tells of a redirect that is not followed, its headers have to. */
function onHeaders(details: Answer): void {
  for (const watcher of watchers.get(details.url) ?? []) {
    watcher.isChallenged = details.statusCode === 401 || details.statusCode === 407;
  }
  const target = details.responseHeaders?.find(({ name }) => name.toLowerCase() === 'location');
  const isRedirect = details.statusCode >= 300 && details.statusCode < 400 && target?.value;
  const redirectUrl = isRedirect && URL.parse(target.value ?? '', details.url)?.href;
  if (redirectUrl) onRedirect({ ...details, redirectUrl });
}

function onError({ url, error }: WebRequest.OnErrorOccurredDetailsType): void {
  for (const watcher of watchers.get(url) ?? []) {
    // Where Chromium passes a refusal on, Firefox aborts a request that got no password.
    watcher.failed(watcher.isChallenged ? 'ERR_INVALID_AUTH_CREDENTIALS' : errorName(error));
  }
}

/**
 * `fetch` either follows a redirect unasked or hides where it leads. This learns the target of the
 * background's own request, so that it can be judged first. Call it before the request is sent.
 */
export function watchRedirect(url: string): RedirectWatch {
  const { onBeforeRedirect, onHeadersReceived, onErrorOccurred } = browser.webRequest;
  if (!onBeforeRedirect.hasListener(onRedirect)) {
    onBeforeRedirect.addListener(onRedirect, OWN_REQUESTS, ['responseHeaders']);
    if (!traits.reportsUnfollowedRedirects) {
      onHeadersReceived.addListener(onHeaders, OWN_REQUESTS, ['responseHeaders']);
    }
    onErrorOccurred.addListener(onError, OWN_REQUESTS);
  }
  const redirect = Promise.withResolvers<Redirect>();
  const failure = Promise.withResolvers<string>();
  const watcher: Watcher = { redirected: redirect.resolve, failed: failure.resolve };
  const ofUrl = watchers.get(url) ?? new Set();
  watchers.set(url, ofUrl.add(watcher));

  return {
    redirect: (signal) => orAbort(redirect.promise, signal),
    failure: () =>
      orAbort(failure.promise, AbortSignal.timeout(FAILURE_WAIT_MS)).catch(() => undefined),
    stop() {
      ofUrl.delete(watcher);
      if (ofUrl.size === 0) watchers.delete(url);
    },
  };
}
