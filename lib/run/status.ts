import type { Run } from '../store/records';

export const STATUS_LABELS = {
  waiting: 'Waiting',
  starting: 'Starting',
  running: 'Running',
  paused: 'Paused',
  'needs-you': 'Needs you',
  stopping: 'Stopping',
  finishing: 'Finishing',
  uploading: 'Uploading',
  complete: 'Complete',
  stopped: 'Stopped',
  cancelled: 'Cancelled',
  failed: 'Failed',
} as const;

export type RunStatus = keyof typeof STATUS_LABELS;

/** Where a run may go from each status. An ended run waits again when more is queued for it. */
export const TRANSITIONS: Record<RunStatus, RunStatus[]> = {
  waiting: ['starting', 'paused', 'stopping', 'cancelled'],
  starting: ['running', 'paused', 'stopping', 'cancelled', 'failed'],
  running: ['paused', 'needs-you', 'stopping', 'finishing', 'cancelled', 'failed'],
  paused: ['waiting', 'stopping', 'cancelled'],
  'needs-you': ['running', 'paused', 'stopping', 'finishing', 'cancelled', 'failed'],
  stopping: ['finishing', 'cancelled'],
  finishing: ['uploading', 'complete', 'stopped', 'cancelled', 'failed'],
  uploading: ['complete', 'stopped', 'cancelled', 'failed'],
  complete: ['waiting'],
  stopped: ['waiting'],
  cancelled: [],
  failed: ['waiting'],
};

/** A run that is found in one of these at a start of the background was capturing. */
export const UNDER_WAY: RunStatus[] = ['starting', 'running', 'needs-you'];
export const FINISHING: RunStatus[] = ['stopping', 'finishing', 'uploading'];

export function canMove(from: RunStatus, to: RunStatus): boolean {
  return TRANSITIONS[from].includes(to);
}

export function hasEnded(status: RunStatus): boolean {
  return ['complete', 'stopped', 'cancelled', 'failed'].includes(status);
}

/** How a run that is finishing will end. */
export function lastStatusOf({ stopRequested, counts }: Run): RunStatus {
  if (stopRequested) return 'stopped';
  return counts.captured === 0 && counts.failed > 0 ? 'failed' : 'complete';
}
