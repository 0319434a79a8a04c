import type { Bytes, Exchange } from '../capture/exchange';
import type { Fingerprint } from '../capture/redact/fingerprints';
import type { FoundLink, Target } from '../crawl/link';
import type { Visit } from '../crawl/visit';
import type { Settings } from '../settings/table';
import type { LogLine, Site } from '../store/records';
import type { Sealed } from './seal';

export interface PageErrand {
  kind: 'page';
  target: Target;
  foundOn?: string;
  /** This one included. */
  tries: number;
  isStart: boolean;
  /** It only shows whether the sign-in holds, so it is not explored. */
  isCheck: boolean;
}

export type Errand = PageErrand | { kind: 'file' | 'survey'; url: string };

/** What a worker is asked to do. It travels through Redis, so it holds no secret. */
export type Order = Errand & {
  id: string;
  runId: string;
  /** New each time that the run is started or resumed. */
  stint: string;
  settings: Settings;
  siteIndex: number;
  site: Site;
  /** How many bulletins the stint has had. */
  bulletins: number;
  /** Who is to do it, as long as that worker is there. */
  worker?: string;
  /** Only the worker that takes its ticket from the store may send it. */
  isSentOnce?: boolean;
};

/** Says which of a run's stints is open. It is in the store, so that Redis cannot give another key. */
export interface Opening {
  stint: string;
  /** The coordinator's. */
  publicKey: Bytes;
}

/** What every worker has to know of the run's progress. */
export interface Bulletin {
  /** URLs whose labels showed what their addresses do not. A redirect must not lead there. */
  commands: { key: string; reason: 'sign-out' | 'command'; detail?: string }[];
  /** Resources that many pages use and the run has. They need not be read or sent again. */
  stored: string[];
}

export interface Findings {
  visit?: Visit;
  file?: Exchange;
  links?: FoundLink[];
}

export interface MetSecrets {
  fingerprints: Fingerprint[];
  /** Passwords of six or seven characters that a page held. A hash would not hide them. */
  words: string[];
}

/** What came of an order. It travels through the store, redacted. */
export interface Delivery extends Findings {
  log: Pick<LogLine, 'level' | 'text'>[];
  /** The `MetSecrets` since the worker's last delivery. */
  secrets?: Sealed;
}

/** What the queue has to know once a worker has delivered. */
export interface Receipt {
  /** How many orders the worker can have at once. */
  width: number;
  /** The server asked to be left alone for this long. */
  pauseMs?: number;
}

/** What the queue tells the coordinator of an order. */
export interface Report {
  id: string;
  state: 'sent' | 'ended';
  /** Why it may have ended without a delivery. */
  problem?: string;
}

type OrderName = Pick<Order, 'runId' | 'id'>;

/** The names of a run's objects in the shared store. */
export const storedAs = {
  opening: (runId: string): string => `${runId}/stint.opening`,
  bulletin: ({ runId, stint }: Pick<Order, 'runId' | 'stint'>, number: number): string =>
    `${runId}/${stint}-${number}.bulletin`,
  ticket: ({ runId, id }: OrderName): string => `${runId}/${id}.ticket`,
  claim: ({ runId, id }: OrderName): string => `${runId}/${id}.claim`,
  delivery: ({ runId, id }: Order): string => `${runId}/${id}.delivery`,
};
