import type { ReasonTally } from '../../lib/bridge/reason-tally';
import { explain, remedyFor } from '../../lib/crawl/reasons';
import { STATUS_LABELS } from '../../lib/run/status';
import { flagOf } from '../../lib/settings/table';
import type { Run } from '../../lib/store/records';
import { formatCount, formatDuration, formatSize, plural } from '../../lib/text/amounts';
import type { SavedFile } from '../output/save-export';
import { isUnfinished } from '../pick-run';

export interface Report {
  run: Run;
  reasons: ReasonTally[];
  files: SavedFile[];
  elapsedMs: number;
  /** The command that goes on with the run. */
  resume: string;
}

function changedBy({ reason, example }: ReasonTally): string | undefined {
  const setting = remedyFor(reason, example.status);
  return setting && flagOf(setting);
}

function exampleOf({ example: { url, detail, status } }: ReasonTally): string {
  const particular = detail ?? (status && status >= 400 ? `status ${status}` : undefined);
  const shown = url.length > 120 ? `${url.slice(0, 119)}…` : url;
  return particular ? `${shown} (${particular})` : shown;
}

function reasonLines(tally: ReasonTally): string[] {
  const flag = changedBy(tally);
  return [
    `  ${formatCount(tally.count)} ${tally.outcome}: ${explain(tally.reason).text}${flag ? ` (see ${flag})` : ''}`,
    `      ${tally.count > 1 ? 'such as ' : ''}${exampleOf(tally)}`,
  ];
}

export function fileLines(files: SavedFile[]): string[] {
  return files.flatMap((file) => [
    `Wrote ${file.path} (${formatSize(file.size)})`,
    ...file.problems.map((problem) => `  ${problem}`),
  ]);
}

export function summaryLines({ run, reasons, files, elapsedMs, resume }: Report): string[] {
  const { captured, queued, bytes } = run.counts;
  return [
    `${STATUS_LABELS[run.status]}: ${plural(captured, 'page')} captured (${formatSize(bytes)}) in ${formatDuration(elapsedMs)}. Run ${run.id}.`,
    ...reasons.flatMap(reasonLines),
    ...run.notices.map((notice) => notice.text),
    ...(isUnfinished(run) ? [`${plural(queued, 'URL')} still queued. To go on: ${resume}`] : []),
    ...fileLines(files),
  ];
}

/** The one line for a run that has nothing to show. */
export function whyNothing({ run, reasons: [first] }: Pick<Report, 'run' | 'reasons'>): string {
  const fault = run.notices.find(({ kind }) => kind === 'error' || kind === 'storage');
  if (fault || !first) return `Nothing was captured. ${fault?.text ?? ''}`.trim();
  const flag = first.outcome === 'skipped' && changedBy(first);
  return `Nothing was captured. ${explain(first.reason).text}: ${exampleOf(first)}${flag ? `. See ${flag}.` : ''}`;
}

/** A run as --json shows it. */
export function runData(run: Run): Record<string, unknown> {
  const { id, name, status, urls, counts } = run;
  const createdAt = new Date(run.createdAt).toISOString();
  return { id, name, status, urls, createdAt, counts, resumable: isUnfinished(run) };
}

export function summaryData({ run, reasons, files, elapsedMs }: Report): Record<string, unknown> {
  return {
    ...runData(run),
    seconds: Math.round(elapsedMs) / 1000,
    reasons: reasons.map((tally) => ({ ...tally, flag: changedBy(tally) })),
    notices: run.notices.map(({ kind, text }) => ({ kind, text })),
    files,
  };
}
