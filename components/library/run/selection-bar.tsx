import { RotateCw, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { captureIdsOf } from '../../../lib/library/entries';
import type { Entry, Run } from '../../../lib/store/records';
import { formatCount, plural } from '../../../lib/text/amounts';
import { Button } from '../../controls/button';
import { db } from '../../database';
import { ExportMenu } from '../../export/export-menu';
import { deletePages, retry } from '../../run/entry-actions';
import type { Action } from '../../use-action';
import { useLoaded } from '../use-loaded';
import type { Selection } from './use-selection';

interface SelectionBarProps {
  run: Run;
  shown: Entry[];
  isComplete: boolean;
  selection: Selection;
  action: Action;
}

export function SelectionBar(props: SelectionBarProps): VNode {
  const { run, shown, isComplete, selection, action } = props;
  const chosen = selection.entries;
  const captured = useMemo(() => chosen.filter((one) => one.outcome === 'captured'), [chosen]);
  const failed = useMemo(
    () => (chosen.length ? chosen : shown).filter((one) => one.outcome === 'failed'),
    [chosen, shown],
  );
  const keys = useMemo(() => captured.map((entry) => entry.key), [captured]);
  // By value: a list that is read again must not close the export menu under the pointer.
  const { value: captureIds } = useLoaded(
    async () => (keys.length ? captureIdsOf(db, run.id, keys) : []),
    [keys.join()],
  );
  const isAll = chosen.length > 0 && chosen.length === shown.length;
  const deleteChosen = async () => {
    if (await deletePages(run.id, captured)) selection.set(chosen, false);
  };

  return (
    <div class="row wrap grow selection">
      <input
        type="checkbox"
        aria-label="Choose all"
        checked={isAll}
        indeterminate={chosen.length > 0 && !isAll}
        disabled={!isComplete || !shown.length}
        onChange={() => selection.set(shown, !isAll)}
      />
      <span class="muted" role="status">
        {!isComplete && 'Reading the list…'}
        {isComplete &&
          (chosen.length ? `${formatCount(chosen.length)} chosen` : plural(shown.length, 'URL'))}
      </span>
      {!!captureIds?.length && (
        <ExportMenu runId={run.id} captureIds={captureIds} label="Export chosen" />
      )}
      {captured.length > 0 && (
        <Button
          icon={Trash2}
          variant="danger"
          busy={action.busy}
          onClick={() => action.run(deleteChosen)}
        >
          Delete chosen
        </Button>
      )}
      {failed.length > 0 && isComplete && (
        <Button
          icon={RotateCw}
          variant="quiet"
          busy={action.busy}
          onClick={() => action.run(() => retry(run.id, failed))}
        >
          Retry {formatCount(failed.length)} failed
        </Button>
      )}
    </div>
  );
}
