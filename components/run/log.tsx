import { ScrollText } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { EmptyState } from '../controls/empty-state';
import { db } from '../database';
import { formatClock } from '../format';
import { useLive } from '../use-live';
import { LIVE_ROWS } from './queries';

const TONES = { info: undefined, warning: 'warning', error: 'danger' };

/** The latest lines, newest first. */
export function Log({ run }: { run: Run }): VNode | null {
  const lines = useLive(
    () => db.log.where({ runId: run.id }).reverse().limit(LIVE_ROWS).toArray(),
    [run.id],
  );
  if (!lines) return null;
  if (lines.length === 0) return <EmptyState icon={ScrollText} title="Nothing is logged" />;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <ol class="log small" aria-label="Latest lines" tabIndex={0}>
        {lines.map(({ id, at, level, text }) => (
          <li key={id} data-tone={TONES[level]}>
            <time class="muted">{formatClock(at)}</time>
            <span>{text}</span>
          </li>
        ))}
      </ol>
      {lines.length === LIVE_ROWS && <p class="muted small">The whole log is in the ZIP export.</p>}
    </>
  );
}
