import type { ResourceKind } from '../capture/exchange';

/** Firefox's names for the failures that a run acts on or users meet most. */
const FROM_FIREFOX: Record<string, string> = {
  NS_BINDING_ABORTED: 'ERR_ABORTED',
  NS_BINDING_CANCELLED_OLD_LOAD: 'ERR_ABORTED',
  NS_ERROR_ABORT: 'ERR_ABORTED',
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

/** One name for a network error in both browsers, so that their runs read alike. */
export function errorName(reported: string): string {
  // Firefox words these in the user's language.
  if (!/^(net::|NS_)/.test(reported)) return `ERR_CERT_OR_SSL: ${reported}`;
  return FROM_FIREFOX[reported] ?? reported.replace('net::', '').replace(/^NS_ERROR_/, 'ERR_');
}

/** Whether the page lacks something through a failure. What it called off itself, it does not. */
export function leavesGap(kind: ResourceKind, error: string): boolean {
  return kind !== 'other' && errorName(error) !== 'ERR_ABORTED';
}
