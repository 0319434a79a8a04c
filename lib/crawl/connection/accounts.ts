import { decodeComponent } from '../parameters';

export interface Account {
  username: string;
  password: string;
}

/** A run's passwords, as read from the private store. */
export interface Accounts {
  /** Start URLs as they were given, some with `user:password@`. */
  startUrls: string[];
  proxyPassword?: string;
}

/** A page that is opened with an account in its address cannot `fetch` a relative URL. */
export function withoutAccount(url: string): string {
  return Object.assign(new URL(url), { username: '', password: '' }).href;
}

/** An account goes to the origin that it was given for, and follows that up to HTTPS, never down. */
export function accountFor(url: string, startUrls: string[]): Account | undefined {
  const { origin } = new URL(url);
  const origins = [origin, origin.replace(/^https:/, 'http:')];
  const given = startUrls
    .filter((start) => start.includes('@'))
    .map((start) => new URL(start))
    .find((start) => (start.username || start.password) && origins.includes(start.origin));
  return (
    given && {
      username: decodeComponent(given.username),
      password: decodeComponent(given.password),
    }
  );
}
