import type { ExportFormat } from '../store/records';

/** How each format is named. Apart from the writers, so that the screens need not load those. */
export const FORMATS = {
  zip: { label: 'ZIP', ending: '.zip' },
  wacz: { label: 'WACZ', ending: '.wacz' },
  warc: { label: 'WARC', ending: '.warc.gz' },
  msi: { label: 'MSI', ending: '.msi' },
  csv: { label: 'CSV', ending: '.csv' },
  html: { label: 'Single HTML file', ending: '.html' },
} as const satisfies Record<ExportFormat, { label: string; ending: string }>;

/** The formats that hold a whole run. */
export const RUN_FORMATS = (Object.keys(FORMATS) as ExportFormat[]).filter(
  (format) => format !== 'html',
);
