import type { VNode } from 'preact';
import { type RunStatus, STATUS_LABELS } from '../../lib/run/status';
import type { Tone } from './tone';

const TONES: Record<RunStatus, Tone> = {
  waiting: 'neutral',
  starting: 'accent',
  running: 'accent',
  paused: 'warning',
  'needs-you': 'warning',
  stopping: 'accent',
  finishing: 'accent',
  uploading: 'accent',
  complete: 'good',
  stopped: 'neutral',
  cancelled: 'neutral',
  failed: 'danger',
};

export function StatusPill({ status }: { status: RunStatus }): VNode {
  return (
    <span class="tag status" data-tone={TONES[status]}>
      {STATUS_LABELS[status]}
    </span>
  );
}
