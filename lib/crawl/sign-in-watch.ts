import { pageText } from '../capture/compare/page-text';
import type { Entry } from '../store/records';
import type { Visit } from './visit';

export const SIGN_ON_WORDS =
  /log[-_ ]?[io]n\b|sign[-_ ]?[io]n\b|\bsso\b|oauth|authori[sz]e|saml|openid|\bauth\b|\bcas\b/i;
/** A page with more text than this has a sign-in box beside its content, and is not one itself. */
const LONGEST_SIGN_IN_TEXT = 3000;

/** `wall`: this URL needs a sign-in. `lost`: so does one that needed none before. */
export type Access = 'open' | 'wall' | 'lost';

export interface Arrival {
  key: string;
  visit: Visit;
  isRedirected: boolean;
  isInScope: boolean;
}

function isWall({ visit, isRedirected, isInScope }: Arrival): boolean {
  const asks = visit.kind === 'page' && visit.reading.asksForSignIn;
  const isSignOn = SIGN_ON_WORDS.test(visit.finalUrl ?? '');
  if (visit.status === 401 || (asks && visit.status === 403)) return true;
  if (visit.kind !== 'page' || !isRedirected) return false;
  if (!isInScope) return asks || isSignOn;
  return asks && (isSignOn || textOfSignInPage(visit) !== undefined);
}

function textOfSignInPage(visit: Visit): string | undefined {
  if (visit.kind !== 'page' || !visit.reading.asksForSignIn) return undefined;
  const text = pageText(visit.reading.snapshot);
  return text.length <= LONGEST_SIGN_IN_TEXT ? text : undefined;
}

/** Tells a sign-in that has expired from a page that merely has, or needs, a sign-in form. */
export class SignInWatch {
  /** A page lately captured without any sign-in form. */
  private witness?: string;
  private check?: { startedAt: number; isLost: Promise<boolean> };
  private readonly signInPages = new Map<string, string>();

  constructor(earlier: Entry[]) {
    const isOpenPage = ({ outcome, post, approved, title, hasSignInForm }: Entry): boolean =>
      outcome === 'captured' && title !== undefined && !post && !approved && !hasSignInForm;
    this.witness = earlier.findLast(isOpenPage)?.key;
  }

  /** `revisit` loads the page with that key again. */
  async judge(arrival: Arrival, revisit: (key: string) => Promise<Arrival>): Promise<Access> {
    const { key, visit } = arrival;
    const arrivedAt = Date.now();
    const text = textOfSignInPage(visit);
    // Some applications show one sign-in page at every URL, with no redirect.
    if (text !== undefined && !this.signInPages.has(text)) this.signInPages.set(text, key);
    const isRepeat =
      text !== undefined && this.signInPages.get(text) !== key && !SIGN_ON_WORDS.test(key);
    const isWalled = isWall(arrival) || isRepeat;
    if (!isWalled && text === undefined && visit.status !== 403) return 'open';

    const { witness } = this;
    if (witness === undefined) return isWalled ? 'wall' : 'open';
    if (!this.check || this.check.startedAt < arrivedAt) {
      const isLost = revisit(witness).then(
        (again) =>
          isWall(again) ||
          textOfSignInPage(again.visit) !== undefined ||
          again.visit.status === 403,
      );
      this.check = { startedAt: arrivedAt, isLost };
    }
    if (await this.check.isLost) return 'lost';
    return isWalled ? 'wall' : 'open';
  }

  /** A POST, or a command that the user approved, must not be sent again. */
  noteCaptured({ key, post, approved }: Entry, visit: Visit): void {
    if (visit.kind !== 'page' || visit.reading.asksForSignIn || post || approved) return;
    this.witness = key;
  }
}
