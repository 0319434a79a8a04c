import type { ItemsByOrigin, ProbeOptions } from '../../page/probe/report';

/** A document that ran before its probe can read what that is given, so it gets only its own sign-in. */
export function withOwnSignIn(options: ProbeOptions, url = ''): ProbeOptions {
  const origin = URL.parse(url)?.origin;
  const own = (items: ItemsByOrigin = {}): ItemsByOrigin =>
    Object.fromEntries(Object.entries(items).filter(([owner]) => owner === origin));
  const { sessionStorage, localStorage: seed } = options;
  return {
    ...options,
    sessionStorage: own(sessionStorage),
    localStorage: seed && { ...seed, items: own(seed.items) },
  };
}
