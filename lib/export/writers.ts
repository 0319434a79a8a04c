import type { ExportFormat } from '../store/records';
import type { FormatWriter } from './format';

export const WRITERS: Partial<Record<ExportFormat, FormatWriter>> = {};
