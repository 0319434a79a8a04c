const SIGN_ON_HOP = /[?&](prompt=none|SAML(Request|Response)=|response_type=|wa=wsignin)/;

/** The URL is a step of OAuth, OpenID Connect, SAML or WS-Federation. */
export function isSignOnHop(url: string): boolean {
  return SIGN_ON_HOP.test(url);
}
