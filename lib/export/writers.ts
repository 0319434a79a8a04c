import type { ExportFormat } from '../store/records';
import { writeCsv } from './csv';
import type { FormatWriter } from './format';
import { writeMsi } from './msi/write-msi';
import { writeWacz } from './warc/write-wacz';
import { writeWarc } from './warc/write-warc';
import { writeHtml } from './write-html';
import { writeZip } from './zip/write-zip';

export const WRITERS: Record<ExportFormat, FormatWriter> = {
  zip: writeZip,
  wacz: writeWacz,
  warc: writeWarc,
  msi: writeMsi,
  csv: writeCsv,
  html: writeHtml,
};
