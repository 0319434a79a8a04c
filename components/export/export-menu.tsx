import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import type { ExportRequest } from '../../lib/protocol/messages';
import { send } from '../../lib/protocol/transport';
import { ErrorBanner } from '../controls/banner';
import { Menu, type MenuItem } from '../controls/menu';
import { db } from '../database';
import { useAction } from '../use-action';
import { offerOf } from './formats';

interface ExportMenuProps {
  runId: string;
  /** Only these captures; the whole run when left out. */
  captureIds?: number[];
  label?: string;
  variant?: 'primary';
}

/** Starts an export. `ExportJobs` shows how it goes. */
export function ExportMenu(props: ExportMenuProps): VNode {
  const { runId, captureIds, label = 'Export', variant } = props;
  const action = useAction();
  const item = (format: ExportRequest['format'], layout?: ExportRequest['layout']): MenuItem => ({
    ...offerOf(format),
    onSelect: () =>
      action.run(async () => {
        const folder = (await db.runs.get(runId))?.folder;
        await send('export.start', {
          runId,
          format,
          layout,
          captureIds,
          folder,
          delivery: 'download',
        });
      }),
  });
  const items = [
    ...(captureIds?.length === 1 ? [item('html')] : []),
    item('zip', 'offline'),
    { ...item('zip', 'raw'), label: 'Raw ZIP', help: 'As captured, for analysis tools' },
    item('wacz'),
    item('warc'),
    item('msi'),
    item('csv'),
  ];
  return (
    <>
      <Menu label={label} icon={Download} variant={variant} items={items} />
      <ErrorBanner error={action.error} />
    </>
  );
}
