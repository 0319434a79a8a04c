import type { SettingName } from '../settings/table';

interface Explanation {
  text: string;
  /** The setting that would change this outcome. */
  setting?: SettingName;
}

/** The closed list of reasons why a URL was skipped, failed or was captured only in part. */
export const REASONS = {
  'out-of-scope': { text: 'On another domain', setting: 'includeDomain' },
  'outside-directory': { text: "Outside the start URL's folder", setting: 'stayInDirectory' },
  'redirected-out-of-scope': { text: 'Redirects to another domain', setting: 'includeDomain' },
  'redirected-out-of-directory': {
    text: "Redirects out of the start URL's folder",
    setting: 'stayInDirectory',
  },
  redirected: { text: 'Redirects to a page that is listed under its own URL' },
  'too-deep': { text: 'Too many links away from the start', setting: 'depth' },
  excluded: { text: 'Matches an exclusion', setting: 'exclude' },
  robots: { text: 'Forbidden by robots.txt', setting: 'honorRobots' },
  'sign-out': { text: 'Looks like signing out', setting: 'allow' },
  command: { text: 'Looks like a command that changes data', setting: 'allow' },
  'post-form': { text: 'A form that is sent by POST', setting: 'submitForms' },
  'blocked-write': { text: 'A write that was blocked while exploring', setting: 'allow' },
  trap: { text: 'Part of an endless series of pages', setting: 'allow' },
  'url-too-long': { text: 'The URL is longer than the limit' },
  'too-large': { text: 'The body is larger than the limit' },
  'site-skipped': { text: 'Its site was skipped' },
  stopped: { text: 'The run was stopped first' },
  'secret-discarded': {
    text: 'Its address or form held a secret, which went when the run ended or its worker left',
  },
  deleted: { text: 'Deleted from the library' },

  'download-unread': { text: 'You downloaded it, but Dragline could not read it' },
  timeout: { text: 'No answer in time', setting: 'timeout' },
  'http-error': { text: 'The server answered with an error', setting: 'retries' },
  'network-error': { text: 'The connection failed', setting: 'retries' },
  'too-many-redirects': { text: 'Redirects without end' },
  'no-content': { text: 'The server sent no page' },
  'proxy-sign-in': { text: 'The proxy refused the account or its password', setting: 'proxyUser' },
  'sign-in-needed': { text: 'Leads to a sign-in' },
  unresponsive: { text: 'A script never let the page respond', setting: 'timeout' },
  crashed: { text: 'The tab crashed' },
  'capture-error': { text: 'The page could not be read' },

  incomplete: { text: 'Still loading at the timeout', setting: 'timeout' },
} as const satisfies Record<string, Explanation>;

export type Reason = keyof typeof REASONS;

/** A reason, and the particulars for this URL: the domain, the pattern, the browser's error. */
export interface Verdict {
  reason: Reason;
  detail?: string;
}

export const BROKEN_BODY: Verdict = { reason: 'network-error', detail: 'the body broke off' };

export function explain(reason: Reason): Explanation {
  return REASONS[reason];
}

/** The setting that would change an outcome. More tries do not bring back a missing page. */
export function remedyFor(reason: Reason, status?: number): SettingName | undefined {
  const isMissing = reason === 'http-error' && (status === 404 || status === 410);
  return isMissing ? undefined : explain(reason).setting;
}

/** Entries with these reasons were never in scope: the screens list them, exports do not. */
export function isOutsideScope(reason: Reason | undefined): boolean {
  return reason === 'out-of-scope' || reason === 'outside-directory';
}
