import type { StartWorkers } from '../browser/export-workers';
import type { Bytes } from '../capture/exchange';
import type { Settings } from '../settings/table';
import type { Database } from '../store/database';
import type { Capture, Entry, Run, StartUrl } from '../store/records';

/** A file that is being written. It counts as the export's only once it is closed. */
export interface FileSink {
  /** One at a time. */
  write(bytes: Bytes): Promise<void>;
  close(): Promise<void>;
}

export type RowFilter = <Row extends Entry | Run | StartUrl>(row: Row) => Row;

/** What to export, and where its files go. */
export interface ExportContext {
  db: Database;
  run: Run;
  layout: Settings['layout'];
  /** The chosen captures, or all of the run's, oldest first. */
  captures: Capture[];
  /** False for chosen captures: what the rest of the run holds or missed is left out. */
  isWholeRun: boolean;
  /** What file names start with. Legal on every system. */
  baseName: string;
  /** Entries pass through this, as those of a run under way may still hold a secret. */
  redacted: RowFilter;
  signal: AbortSignal;
  startWorkers: StartWorkers;
  progress(done: number, total: number): void;
  /** Reports a record that could not be read. The export goes on without it. */
  problem(text: string): void;
  createFile(name: string): Promise<FileSink>;
}

export type FormatWriter = (context: ExportContext) => Promise<void>;
