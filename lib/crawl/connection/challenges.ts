import type { Settings } from '../../settings/table';
import { type Account, type Accounts, accountFor } from './accounts';
import { parseProxy } from './proxy-address';

export type Challenger = 'proxy' | 'site';

/** A server's or a proxy's demand for a name and password. */
export interface Challenge {
  requestId: string;
  url: string;
  from: Challenger;
  host: string;
  port: number;
  /** The request is the run's, not one of the user's own browsing. */
  isOurs: boolean;
  /** It has the Via header that a proxy adds to what it passes on. */
  isRelayed: boolean;
}

interface Try {
  request: string;
  wasRefused: boolean;
}

/** An account that has worked may be refused for some pages, so one refusal does not condemn it. */
const TRIES_REMEMBERED = 40;
const REFUSALS_IN_A_ROW = 5;

/** Decides who gets which password. */
export class Challenges {
  private readonly tries = new Map<string, Try[]>();
  private readonly unmet = new Map<string, Challenger>();

  constructor(
    private readonly settings: Pick<Settings, 'proxy' | 'proxyUser'>,
    private readonly accounts: Accounts,
  ) {}

  answer(challenge: Challenge): Account | undefined {
    const account =
      challenge.from === 'proxy' ? this.proxyAccount(challenge) : this.siteAccount(challenge);
    if (account && this.mayTry(challenge)) return account;
    if (challenge.isOurs) this.unmet.set(new URL(challenge.url).origin, this.blame(challenge));
    return undefined;
  }

  /** Who last demanded a password on the way to the URL's origin, and got none. */
  unmetAt(url: string): Challenger | undefined {
    return this.unmet.get(new URL(url).origin);
  }

  /** Some proxies, tinyproxy among them, refuse an account with a site's 401 instead of a 407. */
  private blame({ from, url, isRelayed }: Challenge): Challenger {
    return this.tries.has('proxy') && url.startsWith('http:') && !isRelayed ? 'proxy' : from;
  }

  /** A wrong password is not sent again and again, which would get the account locked. */
  private mayTry({ requestId, url, from }: Challenge): boolean {
    const holder = from === 'proxy' ? from : new URL(url).origin;
    const tries = this.tries.get(holder) ?? [];
    const request = `${requestId} ${url}`;
    const earlier = tries.find((attempt) => attempt.request === request);
    if (earlier) earlier.wasRefused = true;

    const latest = tries.slice(-REFUSALS_IN_A_ROW);
    if (earlier || (latest.length && latest.every(({ wasRefused }) => wasRefused))) return false;
    this.tries.set(holder, [...tries.slice(-TRIES_REMEMBERED), { request, wasRefused: false }]);
    return true;
  }

  private siteAccount({ url, isOurs }: Challenge): Account | undefined {
    return isOurs ? accountFor(url, this.accounts.startUrls) : undefined;
  }

  /** A run's own proxy carries the user's tabs too, so those are let through it. */
  private proxyAccount({ host, port, isOurs }: Challenge): Account | undefined {
    const proxy = parseProxy(this.settings.proxy);
    const isMeant = proxy
      ? proxy.host.replace(/[[\]]/g, '') === host && proxy.port === port
      : isOurs;
    const { proxyUser: username } = this.settings;
    return isMeant && username
      ? { username, password: this.accounts.proxyPassword ?? '' }
      : undefined;
  }
}
