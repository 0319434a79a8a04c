import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { send } from '../../lib/protocol/transport';
import type { Run } from '../../lib/store/records';
import { plural } from '../../lib/text/amounts';
import { Button } from '../controls/button';
import { confirm } from '../controls/confirm';
import type { Action } from '../use-action';
import { runLabel } from './use-runs';

interface DeleteRunProps {
  run: Run;
  action: Action;
  iconOnly?: boolean;
  onDeleted?(): void;
}

export function DeleteRunButton({ run, action, iconOnly, onDeleted }: DeleteRunProps): VNode {
  async function deleteRun(): Promise<void> {
    const agreed = await confirm({
      title: 'Delete this run?',
      text: `${runLabel(run)}, with its ${plural(run.counts.captured, 'page')}, is deleted for good. Other runs and exported files stay as they are.`,
      action: 'Delete run',
      danger: true,
    });
    if (!agreed) return;
    await action.run(async () => {
      await send('run.delete', { runId: run.id });
      onDeleted?.();
    });
  }
  return (
    <Button
      icon={Trash2}
      variant={iconOnly ? 'quiet' : 'danger'}
      label={iconOnly ? `Delete ${runLabel(run)}` : undefined}
      busy={action.busy}
      onClick={deleteRun}
    >
      {!iconOnly && 'Delete'}
    </Button>
  );
}
