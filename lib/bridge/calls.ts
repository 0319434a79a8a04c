import { BUILD_STAMP } from '../protocol/build-stamp';
import type { CommandName } from '../protocol/messages';
import { send } from '../protocol/transport';
import type { Database } from '../store/database';
import { type ReasonTally, tallyReasons } from './reason-tally';

/** What the command can do inside the extension. Arguments and results travel as JSON. */
export interface BridgeCalls {
  send(command: CommandName, request?: unknown): Promise<unknown>;
  /** A page is read from disk afresh, but Chromium may run a background script that it cached. */
  isBackgroundCurrent(): Promise<boolean>;
  tallyReasons(runId: string): Promise<ReasonTally[]>;
}

export function createBridgeCalls(db: Database): BridgeCalls {
  return {
    send: send as BridgeCalls['send'],
    isBackgroundCurrent: () =>
      send('app.build').then(
        ({ stamp }) => stamp === BUILD_STAMP,
        () => false,
      ),
    tallyReasons: (runId) => tallyReasons(db, runId),
  };
}
