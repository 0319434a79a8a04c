import { STATUS_LABELS } from '../run/status';
import { isUnderWay } from '../store/current-run';
import type { Run } from '../store/records';

export interface Badge {
  text: string;
  color: string;
  title: string;
}

const COLORS = { working: '#11665a', recording: '#b3301f', attention: '#f5b84a', idle: '#58625e' };

/** A badge has room for four characters. */
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', roundingMode: 'floor' });

/** A paused run with one of these did not pause because the user asked. */
const CALLS_FOR_USER = ['sign-in', 'interrupted', 'storage', 'error'];

/** The count, or that the user is needed. */
export function badgeFor(run: Run | undefined): Badge {
  if (!run || !(isUnderWay(run) || run.status === 'paused')) {
    return { text: '', color: COLORS.idle, title: 'Dragline' };
  }
  const count = run.manual ? run.counts.versions : run.counts.captured;
  const title = `Dragline: ${STATUS_LABELS[run.status]}, ${count} captured`;
  const isStuck =
    run.status === 'paused' && run.notices.some(({ kind }) => CALLS_FOR_USER.includes(kind));
  if (run.status === 'needs-you' || isStuck) return { text: '!', color: COLORS.attention, title };
  const working = run.manual ? COLORS.recording : COLORS.working;
  return { text: COMPACT.format(count), color: isUnderWay(run) ? working : COLORS.idle, title };
}
