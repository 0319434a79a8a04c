import type { Bytes, Exchange } from '../capture/exchange';
import type { LinkSource, PostBody } from '../crawl/link';
import type { Reason } from '../crawl/reasons';
import type { RunStatus } from '../run/status';
import type { Settings } from '../settings/table';

/** Lower-case hexadecimal SHA-256: the key of a body. */
export type Hash = string;

export type ExportFormat = 'zip' | 'wacz' | 'warc' | 'msi' | 'csv' | 'html';

export type ApiKind = 'openapi' | 'swagger' | 'graphql';

/** Where finished files are sent. Its keys are in the private store. */
export interface UploadTarget {
  id: string;
  endpoint: string;
  region: string;
  bucket: string;
  prefix: string;
}

export interface UploadKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** What to capture and what to do with it: a workflow holds one, and each run a copy. */
export interface RunPlan {
  name: string;
  urls: string[];
  manual: boolean;
  settings: Settings;
  /** Written when the run ends, into `folder` under Downloads. */
  formats: ExportFormat[];
  folder: string;
  upload?: UploadTarget;
}

export interface Workflow extends RunPlan {
  id: string;
  createdAt: number;
  schedule?: Schedule;
}

export interface Schedule {
  every: 'hour' | 'day' | 'week';
  nextAt: number;
  /** Why the last scheduled run did not start. */
  problem?: string;
}

/** Start URLs that share one scope. */
export interface Site {
  /** In a run, only the first at each origin. Its `StartList` has them all. */
  startUrls: string[];
  /** Where a start URL's redirect to https or to its www twin led. */
  aliases: string[];
  /** Its robots.txt and sitemaps have been read. */
  surveyed?: boolean;
}

/** A row of its own, so that a commit costs the same however many sites the run has. */
export interface StoredSite extends Site {
  runId: string;
  index: number;
}

export type Outcome = 'queued' | 'captured' | 'skipped' | 'failed';

/** URLs in scope by outcome; `versions` counts captures, `bytes` their bodies before compression. */
export type Counts = Record<Outcome | 'versions' | 'bytes', number>;

/** Something that the user should know about a run, as a sentence that says what to do. */
export interface Notice {
  kind: 'page-limit' | 'sign-in' | 'prompt' | 'interrupted' | 'storage' | 'error' | 'hint';
  text: string;
  /** The tab that waits for the user. */
  tabId?: number;
}

/** A run's part in a crawl on several machines. The addresses hold no password. */
export type FleetRole =
  { role: 'coordinator'; redis: string; store: string } | { role: 'worker'; storeHost: string };

/** Rewritten with every commit, so it holds only the head of a long list of `urls`. */
export interface Run extends RunPlan {
  id: string;
  /** How long the list is, when `urls` is only its head. */
  urlCount?: number;
  workflowId?: string;
  status: RunStatus;
  /** Stop was pressed, so the run ends as Stopped. */
  stopRequested?: boolean;
  /** Being cancelled or deleted: what is still to be removed. */
  discarding?: 'contents' | 'record';
  unattended: boolean;
  fleet?: FleetRole;
  siteCount: number;
  /** Index of the site being captured. */
  site: number;
  counts: Counts;
  notices: Notice[];
  createdAt: number;
  startedAt?: number;
  endedAt?: number;
  draglineVersion: string;
  browserVersion: string;
}

export interface StartUrl {
  url: string;
  /** It has a stand-in where a secret was, so it cannot be requested. */
  isRedacted?: boolean;
}

/** A run's start URLs, redacted, by site. */
export interface StartList {
  runId: string;
  urls: StartUrl[][];
}

/** One URL of a run: its place in the queue, and then how it ended. */
export interface Entry {
  runId: string;
  /** The URL's identity, which holds no secret. */
  key: string;
  url: string;
  post?: PostBody;
  /** Redaction changed its URL or body, so the usable ones are in the private store. */
  hasPrivateTarget?: boolean;
  /** By site, and then as they were found. */
  order: number;
  site: number;
  depth: number;
  source: LinkSource;
  foundOn?: string;
  outcome: Outcome;
  reason?: Reason;
  detail?: string;
  /** The user lifted the rule that had skipped it. A command is sent only once for each approval. */
  approved?: 'page' | 'command';
  tries: number;
  /** The debugger was taken off its tab during a visit. */
  lostControl?: boolean;
  hasSignInForm?: boolean;
  status?: number;
  finalUrl?: string;
  /** The key of `finalUrl`, when that is another entry's. */
  finalKey?: string;
  title?: string;
  api?: ApiKind;
}

/** One kept version of a page, or a linked document. */
export interface Capture {
  id: number;
  runId: string;
  /** Its entry's key. */
  key: string;
  /** Where the browser ended up. */
  url: string;
  /** From 1. */
  version: number;
  kind: 'page' | 'file';
  /** A page's `Snapshot` as JSON, or a file's bytes. */
  body: Hash;
  mimeType: string;
  size: number;
  title: string;
  status: number;
  capturedAt: number;
  /** Percent, from the nearest earlier version. */
  difference?: number;
  screenshot?: Hash;
  note?: string;
  /** URLs that were still loading, or whose responses could not be had. */
  missing?: string[];
}

/** A redacted exchange. The same answer to the same request is stored once in a run. */
export interface StoredResponse extends Omit<Exchange, 'body' | 'waitedMs' | 'isTopDocument'> {
  id: number;
  runId: string;
  /** The capture that first loaded it. */
  captureId: number;
  /** A later capture loaded it too, so it outlives the first. */
  shared?: true;
  body?: Hash;
  size: number;
}

export interface Body {
  hash: Hash;
  /** Before compression. */
  size: number;
  /** Gzip when `compressed`. */
  data: Bytes;
  compressed: boolean;
}

/** A run's claim on a body. A body goes when its last claim does. */
export interface BodyClaim {
  bodyId: number;
  hash: Hash;
  runId: string;
}

export interface LogLine {
  id: number;
  runId: string;
  at: number;
  level: 'info' | 'warning' | 'error';
  text: string;
}

/** What must stay usable and must not be exported. `owner` is a run, workflow or upload target. */
export interface PrivateValue {
  owner: string;
  name: string;
  value: unknown;
}

export interface ExportJob {
  id: string;
  runId: string;
  format: ExportFormat;
  layout?: Settings['layout'];
  /** Only these captures; the whole run when left out. */
  captureIds?: number[];
  /** `download` saves under Downloads. `hold` leaves the files for the caller to take. */
  delivery: 'download' | 'hold';
  /** Under Downloads. */
  folder?: string;
  upload?: UploadTarget;
  state: 'writing' | 'uploading' | 'done' | 'failed' | 'cancelled';
  done: number;
  total: number;
  /** What the names of its files start with. */
  baseName?: string;
  files: { name: string; size: number; downloadUrl?: string; saved?: boolean }[];
  /** Its files are whole. A failed job that has this can repeat its upload. */
  written?: boolean;
  /** The first of the records that could not be read and were left out. */
  problems?: string[];
  /** How often a killed worker has cut it short. */
  restarts?: number;
  error?: string;
  createdAt: number;
}
