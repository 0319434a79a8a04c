import { readableUrl } from '../lib/library/readable-url';

// The screens are in English, so their numbers and phrases are too. Dates follow the user's locale.
const COUNT = new Intl.NumberFormat('en');
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const RELATIVE = new Intl.RelativeTimeFormat('en');
const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];
const MINUTE = 60_000;

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** "1 page", "1,200 pages". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatSize(bytes: number): string {
  let size = bytes;
  let unit = 0;
  for (; size >= 999.5 && unit < SIZE_UNITS.length - 1; unit++) size /= 1000;
  return `${size.toFixed(unit > 0 && size < 9.95 ? 1 : 0)} ${SIZE_UNITS[unit]}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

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
