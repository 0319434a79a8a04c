import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { documentFile } from '../../../lib/library/saved-file';
import { send } from '../../../lib/protocol/transport';
import type { Capture } from '../../../lib/store/records';
import { Button } from '../../controls/button';
import { db } from '../../database';
import { saveFile } from '../../save-file';
import type { Action } from '../../use-action';

/** Saves one version: a page as a single HTML file, a document as it was sent. */
export function SaveButton({ capture, action }: { capture: Capture; action: Action }): VNode {
  const { id, runId, kind } = capture;
  const save = async () => {
    if (kind === 'file') return saveFile(...(await documentFile(db, capture)));
    await send('export.start', { runId, format: 'html', captureIds: [id], delivery: 'download' });
  };
  return (
    <Button icon={Download} variant="primary" busy={action.busy} onClick={() => action.run(save)}>
      {kind === 'file' ? 'Save file' : 'Save as HTML'}
    </Button>
  );
}
