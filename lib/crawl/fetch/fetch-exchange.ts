import { traits } from '#platform/traits';
import { cookieHeaders } from '../../browser/cookies';
import { mimeTypeOf } from '../../browser/documents';
import { watchRedirect } from '../../browser/redirects';
import { type Exchange, type Header, headerValue } from '../../capture/exchange';
import { normalizeUrl } from '../identity';
import { LIMITS } from '../limits';
import type { PostBody } from '../link';
import { decodeComponent } from '../parameters';
import type { Verdict } from '../reasons';
import { readBody } from './read-body';

export interface FetchRequest {
  url: string;
  post?: PostBody;
  kind: Exchange['kind'];
  /** Whether the user's cookies may go to this URL. Asked for each hop. */
  withCredentials(url: string): boolean;
  /** Asked before each redirect is followed. */
  vetRedirect?(url: string): Verdict | undefined;
  /** Called as a large body arrives. */
  onProgress?: () => void;
}

/** A request that ended without a final response. */
export class FetchFailure extends Error {
  constructor(
    readonly kind: 'failed' | 'skipped',
    readonly verdict: Verdict,
    readonly url: string,
  ) {
    super(verdict.detail ?? verdict.reason);
  }
}

const ACCEPT_PAGE = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

async function fetchHop(request: FetchRequest, signal: AbortSignal): Promise<Exchange> {
  const { post, kind } = request;
  const target = new URL(request.url);
  const requestHeaders: Header[] = [['Accept', kind === 'document' ? ACCEPT_PAGE : '*/*']];
  if (post) requestHeaders.push(['Content-Type', post.contentType]);
  const sentHeaders = [...requestHeaders];
  if (target.username) {
    // `fetch` refuses an account in the URL.
    const account = new TextEncoder().encode(
      decodeComponent(`${target.username}:${target.password}`),
    );
    sentHeaders.push(['Authorization', `Basic ${account.toBase64()}`]);
  }
  Object.assign(target, { username: '', password: '', hash: '' });

  const url = target.href;
  const method = post ? 'POST' : 'GET';
  const requestBody = post && new TextEncoder().encode(post.body);
  const sent = { url, method, kind, requestHeaders, requestBody, startedAt: Date.now() };
  const watch = watchRedirect(url);
  const size = traits.watchSize?.(url);
  try {
    const response = await fetch(url, {
      method,
      headers: sentHeaders,
      body: requestBody,
      credentials: request.withCredentials(url) ? 'include' : 'omit',
      cache: kind === 'document' ? 'no-store' : 'default',
      redirect: 'manual',
      signal,
    });
    if (kind === 'document') requestHeaders.push(...(await cookieHeaders(url)));
    if (response.type === 'opaqueredirect') {
      return { ...sent, ...(await watch.redirect(signal)), mimeType: '' };
    }
    const waitedMs = Date.now() - sent.startedAt;
    const { status, statusText } = response;
    const headers = [...response.headers];
    const body = await readBody(response, signal, request.onProgress);
    if (body.body && size?.brokeOff(headers)) body.gap = 'truncated';
    return {
      ...sent,
      status,
      statusText,
      headers,
      mimeType: mimeTypeOf(headers),
      waitedMs,
      ...body,
    };
  } catch (error) {
    signal.throwIfAborted();
    const detail = (await watch.failure()) ?? (error as Error).message;
    throw new FetchFailure('failed', { reason: 'network-error', detail }, url);
  } finally {
    watch.stop();
    size?.stop();
  }
}

/**
 * Requests a URL from the background, and returns each hop, the final response last. Rejects with
 * a `FetchFailure`, or with the signal's reason.
 */
export async function fetchExchange(
  request: FetchRequest,
  signal: AbortSignal,
): Promise<Exchange[]> {
  const exchanges: Exchange[] = [];
  let { url, post } = request;
  while (exchanges.length <= LIMITS.redirects) {
    const exchange = await fetchHop({ ...request, url, post }, signal);
    exchanges.push(exchange);
    const location = headerValue(exchange.headers, 'location');
    if (!location || ![301, 302, 303, 307, 308].includes(exchange.status)) return exchanges;

    const next = normalizeUrl(location, url);
    if (!next)
      throw new FetchFailure(
        'skipped',
        { reason: 'no-content', detail: 'Redirects to something that is no web address' },
        url,
      );
    const verdict = request.vetRedirect?.(next);
    if (verdict) throw new FetchFailure('skipped', verdict, next);
    if (exchange.status < 307) post = undefined;
    url = next;
  }
  throw new FetchFailure('failed', { reason: 'too-many-redirects' }, url);
}
