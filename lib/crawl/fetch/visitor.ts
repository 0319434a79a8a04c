import { type Exchange, headerValue } from '../../capture/exchange';
import type { Settings } from '../../settings/table';
import { Deadline } from '../deadline';
import { mayBeEndpoint } from '../discovery/api';
import { BROKEN_BODY } from '../reasons';
import type { Visit, Visitor } from '../visit';
import { FetchFailure, fetchExchange } from './fetch-exchange';
import { isWebPage, readServedPage } from './served-page';

interface FetchVisitorOptions {
  settings: Pick<Settings, 'timeout' | 'timeoutDelay'>;
  withCredentials(url: string): boolean;
}

function visitOf(exchanges: Exchange[], requested: string): Visit {
  const response = exchanges.at(-1) as Exchange;
  const { status, gap, headers } = response;
  const finalUrl = exchanges.length > 1 ? response.url : requested;
  const at = { finalUrl, status };
  if (status >= 300 && !mayBeEndpoint(status, response.mimeType)) {
    const retryAfter = headerValue(headers, 'retry-after');
    return { kind: 'failed', reason: 'http-error', retryAfter, ...at };
  }
  if (gap === 'too-large') return { kind: 'skipped', reason: 'too-large', ...at };
  if (gap === 'truncated') {
    return { kind: 'failed', ...BROKEN_BODY, ...at };
  }
  if (gap || status === 204 || status === 205)
    return { kind: 'skipped', reason: 'no-content', ...at };
  const answer = { ...at, exchanges, links: [] };
  if (!isWebPage(response)) return { kind: 'file', file: response, ...answer };
  return { kind: 'page', reading: readServedPage(response, finalUrl), ...answer };
}

/** Gets pages as they are served, without running them. */
export function createFetchVisitor({ settings, withCredentials }: FetchVisitorOptions): Visitor {
  return {
    async visit({ url, post, vetRedirect }, signal) {
      const deadline = new Deadline((settings.timeout + settings.timeoutDelay) * 1000);
      const onProgress = (): void => deadline.renew();
      try {
        const request = {
          url,
          post,
          vetRedirect,
          withCredentials,
          onProgress,
          kind: 'document' as const,
        };
        const exchanges = await fetchExchange(request, AbortSignal.any([signal, deadline.passed]));
        for (const exchange of exchanges) exchange.isTopDocument = true;
        return visitOf(exchanges, url);
      } catch (error) {
        signal.throwIfAborted();
        if (deadline.passed.aborted) return { kind: 'failed', reason: 'timeout' };
        if (error instanceof FetchFailure)
          return { kind: error.kind, finalUrl: error.url, ...error.verdict };
        return { kind: 'failed', reason: 'capture-error', detail: String(error) };
      } finally {
        deadline.clear();
      }
    },
    close: async () => {},
  };
}
