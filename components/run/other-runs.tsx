import { Play } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { ErrorBanner } from '../controls/banner';
import { Button } from '../controls/button';
import { StatusPill } from '../controls/status-pill';
import { useAction } from '../use-action';
import { resume } from './resume';

/** Runs that wait or are paused behind the one in view, so that none is forgotten. */
export function OtherRuns({ runs }: { runs: Run[] }): VNode | null {
  const action = useAction();
  if (runs.length === 0) return null;
  return (
    <section class="card stack" aria-label="Unfinished runs">
      <ul class="stack tight">
        {runs.map((run) => (
          <li key={run.id} class="row">
            <a
              class="truncate grow"
              href={`/library.html#/runs/${run.id}`}
              target="_blank"
              rel="noopener"
            >
              {run.name}
            </a>
            <StatusPill status={run.status} />
            {run.status === 'paused' && (
              <Button
                size="small"
                icon={Play}
                label={`Resume ${run.name}`}
                onClick={() => action.run(() => resume(run))}
              />
            )}
          </li>
        ))}
      </ul>
      <ErrorBanner error={action.error} />
    </section>
  );
}
