import type { LinkSource } from '../crawl/link';
import type { Reason } from '../crawl/reasons';
import type { ApiKind, Capture, Entry, Outcome } from '../store/records';

/** A line of a ZIP's pages.jsonl. The names are a public contract. */
export interface PageLine {
  url: string;
  outcome: Outcome;
  reason?: Reason;
  detail?: string;
  method?: 'POST';
  finalUrl?: string;
  status?: number;
  title?: string;
  path?: string;
  sha256?: string;
  capturedAt?: string;
  version?: number;
  difference?: number;
  depth?: number;
  foundOn?: string;
  source?: LinkSource;
  api?: ApiKind;
  note?: string;
  screenshot?: string;
  frames?: string[];
  missing?: string[];
}

function discovery({ post, depth, foundOn, source, api }: Entry) {
  return { method: post && ('POST' as const), depth, foundOn, source, api };
}

/** For a URL of which the export holds nothing. */
export function lineOfEntry(entry: Entry): PageLine {
  const { url, reason, detail, finalUrl, status, title } = entry;
  // It can have been captured after an export of a running crawl began.
  if (entry.outcome === 'captured') return { url, outcome: 'queued', ...discovery(entry) };
  const { outcome } = entry;
  return { url, outcome, reason, detail, finalUrl, status, title, ...discovery(entry) };
}

export function lineOfCapture(capture: Capture, entry: Entry | undefined): PageLine {
  const { status, title, version, difference, note, missing } = capture;
  const url = entry?.url ?? capture.url;
  const isCaptured = entry?.outcome === 'captured';
  return {
    url,
    outcome: 'captured',
    reason: isCaptured ? entry.reason : undefined,
    detail: isCaptured ? entry.detail : undefined,
    finalUrl: capture.url === url ? undefined : capture.url,
    status,
    title,
    capturedAt: new Date(capture.capturedAt).toISOString(),
    version,
    difference,
    ...(entry && discovery(entry)),
    note,
    missing: missing?.length ? missing : undefined,
  };
}
