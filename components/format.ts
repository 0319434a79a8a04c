import { readableUrl } from '../lib/library/readable-url';

// The screens are in English, so their phrases are too. Dates follow the user's locale.
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const EXACT_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const RELATIVE = new Intl.RelativeTimeFormat('en');
const MINUTE = 60_000;

/** Date and time of day. */
export function formatTime(at: number): string {
  return TIME.format(at);
}

/** Time of day, to the second. */
export function formatClock(at: number): string {
  return CLOCK.format(at);
}

/** "5 minutes ago", "in 2 days"; beyond a week, the date. */
export function formatAgo(at: number, now = Date.now()): string {
  const minutes = Math.round((at - now) / MINUTE);
  const distance = Math.abs(minutes);
  if (distance === 0) return at > now ? 'in a moment' : 'just now';
  if (distance < 60) return RELATIVE.format(minutes, 'minute');
  if (distance < 24 * 60) return RELATIVE.format(Math.round(minutes / 60), 'hour');
  if (distance <= 7 * 24 * 60) return RELATIVE.format(Math.round(minutes / 60 / 24), 'day');
  return formatTime(at);
}

/**
 * A URL as an address bar shows it: decoded, without https:// or a lone slash. On the same origin
 * as `home` it is the path alone, which leaves a narrow list room for what differs.
 */
export function formatUrl(url: string, home?: string): string {
  const origin = home && new URL(home).origin;
  if (origin && url.startsWith(`${origin}/`)) return readableUrl(url.slice(origin.length));
  return readableUrl(url.replace(/^https?:\/\//, '').replace(/^([^/]+)\/$/, '$1'));
}

export function formatExactTime(time: number): string {
  return EXACT_TIME.format(time);
}
