import type { Cause } from '../../capture/compare/versions';
import type { FrameReading } from '../snapshot/read-frame';

/** One document's state, as its watcher sends it. */
export interface Report {
  reading: FrameReading;
  cause: Cause;
  /** What its clocks, counters and spinners show now. */
  restless: string[];
  status: number;
  /** The browser's viewer for a PDF, whose own document is empty. */
  isPdf: boolean;
  /** An error came with no body. Firefox shows a blank document before its own error page. */
  isBareError: boolean;
  /** Its own request and those of its scripts, which only the debugger can have seen. */
  requests: { url: string; startedAt: number }[];
}

/**
 * `due`: the document has changed and come to rest. `report` holds a `Report` as JSON, which
 * `isParting` when the user is about to change the document.
 */
export type WatchMessage =
  { watch: 'due' } | { watch: 'report'; report: string; isParting: boolean };

/** Which documents answer a request for reports: those that are `due`, `changed` at all, or `all`. */
export type Urgency = 'due' | 'changed' | 'all';
