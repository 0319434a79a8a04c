import type { Exchange } from '../capture/exchange';
import type { Redactor } from '../capture/redact/redactor';
import type { Scope } from './scope';

const SIGN_ON_HOP = /[?&](prompt=none|SAML(Request|Response)=|response_type=|wa=wsignin)/;

/** The URL is a step of OAuth, OpenID Connect, SAML or WS-Federation. */
export function isSignOnHop(url: string): boolean {
  return SIGN_ON_HOP.test(url);
}

/** Sign-on hops through other hosts teach the redactor their tokens, and are not stored. */
export function withoutSignOnHops(
  exchanges: Exchange[],
  scope: Scope,
  redactor: Redactor,
): Exchange[] {
  const isHop = ({ kind, url, isTopDocument }: Exchange): boolean =>
    kind === 'document' && (isTopDocument || isSignOnHop(url)) && !scope.hasHost(url);
  const hops = exchanges.filter(isHop);
  if (hops.length === 0) return exchanges;
  redactor.learn({ exchanges: hops });
  return exchanges.filter((exchange) => !isHop(exchange));
}
