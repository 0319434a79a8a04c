import { BookOpen } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Run } from '../../lib/store/records';
import { openLibrary } from '../browser-tabs';
import { Button } from '../controls/button';
import { ExportJobs } from '../export/export-jobs';
import { ExportMenu } from '../export/export-menu';

/** The ways to what a run has captured so far. */
export function RunResult({ run }: { run: Run }): VNode {
  return (
    <>
      <div class="run-controls">
        <ExportMenu runId={run.id} />
        <Button icon={BookOpen} onClick={() => openLibrary(`/runs/${run.id}`)}>
          {run.endedAt ? 'View pages' : 'Watch'}
        </Button>
      </div>
      <ExportJobs runId={run.id} />
    </>
  );
}
