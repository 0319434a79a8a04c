import { pageText } from '../capture/compare/page-text';
import type { Visit } from './visit';

export const SIGN_ON_WORDS =
  /(?<!cata|dia|\bb)log[io]n\b|(?<!de|as)sign[io]n\b|(?<![a-z])(log|sign)[-_ ][io]n\b|\bsso\b|oauth|authori[sz]e|saml|openid|\bauth\b|\bcas\b/i;
const NAMES_SIGN_IN = /\/(log|sign)[-_]?[io]n(\.\w+)?\/?$/i;
/** A page with more text than this has a sign-in box beside its content, and is not one itself. */
const LONGEST_SIGN_IN_TEXT = 3000;

/** Where the visit of an entry ended. */
export interface Arrival {
  key: string;
  visit: Visit;
  /** What the address bar shows, which a script may have changed. */
  finalUrl: string;
  isRedirected: boolean;
  isInScope: boolean;
}

/** The words of a page that is there to be signed in on. Its title outweighs a long legal notice. */
export function textOfSignInPage(visit: Visit): string | undefined {
  if (visit.kind !== 'page' || !visit.reading.asksForSignIn) return undefined;
  const text = pageText(visit.reading.snapshot);
  const isSignIn = text.length <= LONGEST_SIGN_IN_TEXT || SIGN_ON_WORDS.test(visit.reading.title);
  return isSignIn ? text : undefined;
}

/** The visit plainly got a demand to sign in, instead of its page. */
export function isWall(arrival: Arrival): boolean {
  const { key, visit, finalUrl, isRedirected, isInScope } = arrival;
  const asks = visit.kind === 'page' && visit.reading.asksForSignIn;
  if (visit.status === 401 || (asks && visit.status === 403)) return true;
  if (visit.kind !== 'page' || !isRedirected) return false;
  const isSignOn = SIGN_ON_WORDS.test(finalUrl);
  if (!isInScope) return asks || isSignOn;
  if (asks) return isSignOn || textOfSignInPage(visit) !== undefined;
  // It may ask for an address first, or have nothing but a button for single sign-on.
  const isNamed = NAMES_SIGN_IN.test(destinationOf(arrival)) && !SIGN_ON_WORDS.test(key);
  return isNamed && pageText(visit.reading.snapshot).length <= LONGEST_SIGN_IN_TEXT;
}

/** The page was refused, or its scripts asked for data in vain. A second try that worked counts. */
export function isRefused(visit: Visit): boolean {
  if (visit.kind !== 'page' || visit.status === 403) return visit.status === 403;
  const data = visit.exchanges.filter(({ kind }) => kind === 'data');
  return [...new Map(data.map(({ url, status }) => [url, status])).values()].includes(401);
}

/** Where a redirect led, without the query in which a sign-in page notes the way back. */
export function destinationOf({ finalUrl }: Arrival): string {
  return finalUrl.replace(/[?;][^#]*/g, '');
}
