import type { ExportFormat } from '../store/records';
import type { FormatWriter } from './format';
import { writeWacz } from './warc/write-wacz';
import { writeWarc } from './warc/write-warc';
import { writeHtml } from './write-html';
import { writeZip } from './zip/write-zip';

export const WRITERS: Partial<Record<ExportFormat, FormatWriter>> = {
  zip: writeZip,
  wacz: writeWacz,
  warc: writeWarc,
  html: writeHtml,
};
