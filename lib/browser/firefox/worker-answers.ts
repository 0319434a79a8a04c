import browser from 'webextension-polyfill';
import type { Exchange } from '../../capture/exchange';
import { withoutFragment } from '../../text/fragment';
import { mimeTypeOf } from '../documents';
import { kindOf, type Sent } from './exchanges';

const LONGEST_WAIT_MS = 10_000;

type Read = Pick<Exchange, 'status' | 'statusText' | 'headers'> & { base64: string };

/** Runs in the page, where a request goes to the same service worker. */
async function readInPage(url: string, ms: number): Promise<Read> {
  const response = await fetch(url, {
    cache: 'force-cache',
    redirect: 'error',
    signal: AbortSignal.timeout(ms),
  });
  const { status, statusText } = response;
  const base64 = new Uint8Array(await response.arrayBuffer()).toBase64();
  return { status, statusText, headers: [...response.headers], base64 };
}

/**
 * Firefox shows an extension nothing of what a site's service worker answers. Documents and what
 * they are made of are asked for once more; a script's own requests are not, as they may act.
 */
export async function readWorkerAnswer(sent: Sent): Promise<Exchange | undefined> {
  const kind = kindOf(sent);
  if (sent.method !== 'GET' || ['data', 'media', 'other'].includes(kind)) return undefined;
  const url = withoutFragment(sent.url);
  const [answer] = await browser.scripting
    .executeScript({
      target: { tabId: sent.tabId, frameIds: [sent.frameId] },
      world: 'MAIN',
      func: readInPage as (...args: unknown[]) => unknown,
      args: [url, LONGEST_WAIT_MS],
      injectImmediately: true,
    })
    .catch(() => []);
  if (!answer?.result) return undefined;
  const { base64, ...response } = answer.result as Read;
  return {
    ...response,
    url,
    method: 'GET',
    kind,
    requestHeaders: [],
    mimeType: mimeTypeOf(response.headers),
    body: Uint8Array.fromBase64(base64),
    startedAt: sent.timeStamp,
    isTopDocument: sent.type === 'main_frame',
  };
}
