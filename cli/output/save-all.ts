import type { ExportRequest } from '../../lib/protocol/messages';
import type { Bridge } from '../bridge';
import type { Terminal } from '../terminal/terminal';
import { type SavedFile, saveExport } from './save-export';
import type { Target } from './targets';

/** Writes every target. One that fails does not keep the others from being written. */
export async function saveAll(
  bridge: Bridge,
  terminal: Terminal,
  request: Pick<ExportRequest, 'runId' | 'layout'>,
  targets: Target[],
): Promise<{ files: SavedFile[]; error?: string }> {
  const files: SavedFile[] = [];
  const errors: string[] = [];
  const onProgress = terminal.progress.bind(terminal);
  for (const { path, format } of targets) {
    try {
      files.push(...(await saveExport(bridge, { ...request, format }, path, onProgress)));
    } catch (error) {
      errors.push((error as Error).message);
    }
  }
  return { files, error: errors.join('; ') || undefined };
}
