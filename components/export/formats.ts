import { FORMATS } from '../../lib/export/catalog';
import type { ExportFormat } from '../../lib/store/records';

const HELP: Record<ExportFormat, string> = {
  zip: 'Pages that open from disk, offline',
  wacz: 'Replays in web archive viewers',
  warc: 'The plain archival format',
  msi: 'A Windows Installer package for each site',
  csv: 'Every URL with its outcome, for spreadsheets',
  html: 'This page, self-contained',
};

/** How a format is offered in a menu or a form. */
export function offerOf(format: ExportFormat): { label: string; help: string } {
  return { label: format === 'msi' ? 'Generate MSI' : FORMATS[format].label, help: HELP[format] };
}
