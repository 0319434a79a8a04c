import type { ExportFormat } from '../../lib/store/records';

export const FORMAT_TEXTS: Record<ExportFormat, { label: string; help: string }> = {
  zip: { label: 'ZIP', help: 'Pages that open from disk, offline' },
  wacz: { label: 'WACZ', help: 'Replays in web archive viewers' },
  warc: { label: 'WARC', help: 'The plain archival format' },
  msi: { label: 'Generate MSI', help: 'A Windows Installer package for each site' },
  csv: { label: 'CSV', help: 'Every URL with its outcome, for spreadsheets' },
  html: { label: 'Single HTML file', help: 'This page, self-contained' },
};

/** The formats that hold a whole run. */
export const RUN_FORMATS = ['zip', 'wacz', 'warc', 'msi', 'csv'] as const;
