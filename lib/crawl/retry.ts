import { traits } from '#platform/traits';
import type { Entry } from '../store/records';
import type { Reason } from './reasons';
import type { MissedVisit } from './visit';

const WORTH_RETRYING: Reason[] = [
  'timeout',
  'http-error',
  'network-error',
  'crashed',
  'capture-error',
];
/** Tries that a server gets by asking for patience, on top of the setting. */
export const PATIENT_TRIES = 4;
const LONGEST_BACK_OFF_MS = 3_600_000;
const FIRST_BACK_OFF_MS = 1000;

/** How long the server asked to be left alone, when it did. */
export function backOffMs(
  { status, retryAfter }: Pick<MissedVisit, 'status' | 'retryAfter'>,
  tries: number,
  now: number,
): number | undefined {
  if (status !== 429 && status !== 503) return undefined;
  const asked = /^\s*\d+\s*$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - now;
  if (!Number.isNaN(asked)) return Math.min(Math.max(asked, 0), LONGEST_BACK_OFF_MS);
  return status === 429 ? FIRST_BACK_OFF_MS * 2 ** Math.min(tries - 1, 6) : undefined;
}

/** A POST, or a command that the user approved, may have its effect even when its visit fails. */
export function isSentOnce({ post, approved }: Pick<Entry, 'post' | 'approved'>): boolean {
  return post !== undefined || approved === 'command';
}

function isWorthRetrying(reason: Reason): boolean {
  return reason === 'unresponsive' ? traits.sharesProcesses : WORTH_RETRYING.includes(reason);
}

/** `entry.tries` counts the try that just missed. */
export function shouldRetry(
  entry: Pick<Entry, 'tries' | 'post' | 'approved'>,
  miss: MissedVisit,
  retries: number,
): boolean {
  if (isSentOnce(entry) || miss.kind === 'skipped' || !isWorthRetrying(miss.reason)) return false;
  const isAskedToWait = backOffMs(miss, entry.tries, 0) !== undefined;
  return entry.tries <= retries + (isAskedToWait ? PATIENT_TRIES : 0);
}
