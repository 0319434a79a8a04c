import type { VNode } from 'preact';

interface ProgressProps {
  label: string;
  value: number;
  total: number;
  /** Work is going on: a bead marks the end of the thread. */
  moving?: boolean;
}

export function Progress({ label, value, total, moving = true }: ProgressProps): VNode {
  const percent = total > 0 ? Math.min(100, (100 * value) / total) : 0;
  return (
    <div
      class="progress"
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.floor(percent)}
      data-moving={moving}
    >
      <div style={{ width: `${percent}%` }} />
    </div>
  );
}
