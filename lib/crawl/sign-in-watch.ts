import type { Entry } from '../store/records';
import { isSentOnce } from './retry';
import {
  type Arrival,
  destinationOf,
  isRefused,
  isWall,
  SIGN_ON_WORDS,
  textOfSignInPage,
} from './sign-in-page';

/** Redirects to one place are checked at this many, and then each time that they have doubled. */
const FIRST_CHECKED_REDIRECT = 3;

/** `wall`: this URL needs a sign-in. `lost`: so does one that needed none before. */
export type Access = 'open' | 'wall' | 'lost';

/** The entries that were redirected to one destination. */
interface Fellows {
  keys: string[];
  /** This many of them came before a check that found the sign-in good. */
  cleared: number;
  isSignIn?: boolean;
}

/** Loading it again must be harmless, which what the user did by hand need not be. */
function mayBeWitness(entry: Entry): boolean {
  return !isSentOnce(entry) && entry.source !== 'recorded' && entry.source !== 'form';
}

/**
 * Tells a sign-in that has expired from a page that merely has, or needs, a sign-in form. When a
 * visit gives cause, a witness is loaded again: a page lately captured without any such sign.
 */
export class SignInWatch {
  /** `destination`: where it was redirected to when it was captured. */
  private witness?: { key: string; destination?: string };
  private lastCheck?: { arrivals: number; again: Promise<Arrival> };
  private arrivals = 0;
  private readonly signInPages = new Map<string, string>();
  private readonly redirects = new Map<string, Fellows>();
  private readonly distrusted = new Set<string>();

  /** `distrust` gets the entries that had been taken at face value when the sign-in was gone. */
  constructor(
    earlier: Entry[],
    private readonly distrust: (keys: string[]) => void,
  ) {
    const isOpenPage = ({ outcome, title, hasSignInForm, finalKey }: Entry): boolean =>
      outcome === 'captured' && title !== undefined && !hasSignInForm && !finalKey;
    // The secret in an address may have been discarded since.
    const entry = earlier.findLast(
      (it) => isOpenPage(it) && mayBeWitness(it) && !it.hasPrivateTarget,
    );
    this.witness = entry && { key: entry.key };
  }

  /** `revisit` loads the page with that key again. */
  async judge(arrival: Arrival, revisit: (key: string) => Promise<Arrival>): Promise<Access> {
    const { key, visit } = arrival;
    const { witness } = this;
    const number = ++this.arrivals;
    this.distrusted.delete(key);
    const text = textOfSignInPage(visit);
    const isWalled = isWall(arrival) || this.isRepeat(key, text);
    const isDiverted = this.isDiverted(arrival);
    const access = isWalled ? 'wall' : 'open';
    const givesCause = isWalled || isDiverted || text !== undefined || isRefused(visit);
    if (!givesCause || witness === undefined) return access;

    if (!this.lastCheck || this.lastCheck.arrivals < number)
      this.lastCheck = { arrivals: this.arrivals, again: revisit(witness.key) };
    const destination = destinationOf(arrival);
    const fellows = this.redirects.get(destination);
    const count = fellows?.keys.length ?? 0;
    const again = await this.lastCheck.again;
    const isAlsoDiverted =
      again.isRedirected &&
      destinationOf(again) === destination &&
      destination !== witness.destination;
    const isLost =
      isWall(again) ||
      textOfSignInPage(again.visit) !== undefined ||
      isRefused(again.visit) ||
      (arrival.isRedirected && isAlsoDiverted);
    if (!isLost) {
      if (fellows) fellows.cleared = count;
      return access;
    }
    if (fellows && arrival.isRedirected) {
      const keys = fellows.keys.splice(fellows.cleared);
      fellows.isSignIn = true;
      for (const fellow of keys) this.distrusted.add(fellow);
      this.distrust(keys);
    }
    return 'lost';
  }

  /** The sign-in may have been found gone while this entry's outcome was being written. */
  noteConcluded(key: string): void {
    if (this.distrusted.has(key)) this.distrust([key]);
  }

  /** A redirect may have led to an unrecognised sign-in, so that page serves only for want of another. */
  noteOpen(entry: Entry, arrival: Arrival): void {
    const { visit, isRedirected } = arrival;
    if (visit.kind !== 'page' || visit.reading.asksForSignIn || isRefused(visit)) return;
    if (!mayBeWitness(entry) || (isRedirected && this.witness)) return;
    this.witness = {
      key: entry.key,
      destination: isRedirected ? destinationOf(arrival) : undefined,
    };
  }

  /** Some applications show one sign-in page at every URL, with no redirect. */
  private isRepeat(key: string, text: string | undefined): boolean {
    if (text === undefined) return false;
    if (!this.signInPages.has(text)) this.signInPages.set(text, key);
    return this.signInPages.get(text) !== key && !SIGN_ON_WORDS.test(key);
  }

  /** A sign-in page may have no password field and any name, but all roads lead to it. */
  private isDiverted(arrival: Arrival): boolean {
    if (!arrival.isRedirected) return false;
    const destination = destinationOf(arrival);
    const fellows = this.redirects.get(destination) ?? { keys: [], cleared: 0 };
    this.redirects.set(destination, fellows);
    const count = fellows.keys.push(arrival.key);
    const isNamed = SIGN_ON_WORDS.test(destination) && !SIGN_ON_WORDS.test(arrival.key);
    if (isNamed || fellows.isSignIn) return true;
    return count >= Math.max(FIRST_CHECKED_REDIRECT, fellows.cleared * 2);
  }
}
