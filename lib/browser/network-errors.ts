import type { ResourceKind } from '../capture/exchange';
import type { Verdict } from '../crawl/reasons';

/** Firefox's names for the failures that a run acts on or users meet most. */
const FROM_FIREFOX: Record<string, string> = {
  NS_BINDING_ABORTED: 'ERR_ABORTED',
  NS_BINDING_CANCELLED_OLD_LOAD: 'ERR_ABORTED',
  NS_ERROR_ABORT: 'ERR_ABORTED',
  NS_ERROR_NET_ERROR_RESPONSE: 'ERR_HTTP_RESPONSE_CODE_FAILURE',
  NS_ERROR_NET_EMPTY_RESPONSE: 'ERR_HTTP_RESPONSE_CODE_FAILURE',
  NS_ERROR_REDIRECT_LOOP: 'ERR_TOO_MANY_REDIRECTS',
  NS_ERROR_UNKNOWN_HOST: 'ERR_NAME_NOT_RESOLVED',
  NS_ERROR_NET_RESET: 'ERR_CONNECTION_RESET',
  NS_ERROR_NET_TIMEOUT: 'ERR_TIMED_OUT',
  NS_ERROR_PROXY_CONNECTION_REFUSED: 'ERR_PROXY_CONNECTION_FAILED',
  NS_ERROR_PROXY_AUTHENTICATION_FAILED: 'ERR_PROXY_AUTH_REQUESTED',
  NS_ERROR_PROXY_BAD_GATEWAY: 'ERR_TUNNEL_CONNECTION_FAILED',
  NS_ERROR_PROXY_UNAUTHORIZED: 'ERR_TUNNEL_CONNECTION_FAILED',
  NS_ERROR_PROXY_FORBIDDEN: 'ERR_TUNNEL_CONNECTION_FAILED',
};

/** Firefox's navigation events give only an error's number. */
const NUMBERED: Record<number, string> = {
  2147500036: 'NS_ERROR_ABORT',
  2152398850: 'NS_BINDING_ABORTED',
  2152398861: 'NS_ERROR_CONNECTION_REFUSED',
  2152398862: 'NS_ERROR_NET_TIMEOUT',
  2152398868: 'NS_ERROR_NET_RESET',
  2152398878: 'NS_ERROR_UNKNOWN_HOST',
  2152398879: 'NS_ERROR_REDIRECT_LOOP',
  2152398883: 'NS_ERROR_NET_ERROR_RESPONSE',
  2152398884: 'NS_ERROR_NET_EMPTY_RESPONSE',
  2152398920: 'NS_ERROR_PROXY_CONNECTION_REFUSED',
  2153578535: 'NS_BINDING_CANCELLED_OLD_LOAD',
};

const REASONS: Record<string, Verdict['reason']> = {
  ERR_TOO_MANY_REDIRECTS: 'too-many-redirects',
  ERR_HTTP_RESPONSE_CODE_FAILURE: 'http-error',
};

/** One name for a network error in both browsers, so that their runs read alike. */
export function errorName(reported: string): string {
  const number = /^Error code (\d+)$/.exec(reported)?.[1];
  if (number) return errorName(NUMBERED[Number(number)] ?? `NS_ERROR_${number}`);
  // Firefox words these in the user's language.
  if (!/^(net::|NS_)/.test(reported)) return `ERR_CERT_OR_SSL: ${reported}`;
  return FROM_FIREFOX[reported] ?? reported.replace('net::', '').replace(/^NS_ERROR_/, 'ERR_');
}

/** Why a page failed, by its error's name. */
export function verdictOnError(name: string): Verdict {
  return { reason: REASONS[name] ?? 'network-error', detail: name };
}

/** Whether the page lacks something through a failure. What it called off itself, it does not. */
export function leavesGap(kind: ResourceKind, error: string): boolean {
  return kind !== 'other' && errorName(error) !== 'ERR_ABORTED';
}
