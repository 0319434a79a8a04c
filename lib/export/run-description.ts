import type { Bytes } from '../capture/exchange';
import { redactUrl } from '../capture/redact/url';
import type { RunStatus } from '../run/status';
import type { Run } from '../store/records';
import { ByteList } from './byte-list';
import type { ExportContext } from './format';

const FORMAT_VERSION = 1;

const isoOf = (time: number | undefined) => (time ? new Date(time).toISOString() : undefined);

/** An export at a run's end is made before the run has its last status. */
export function statusOf({ status, stopRequested }: Run): RunStatus {
  if (status !== 'finishing' && status !== 'uploading') return status;
  return stopRequested ? 'stopped' : 'complete';
}

/** What run.json says. Each field is named, so that nothing private can slip in with a new one. */
export function describeRun(context: ExportContext, problems: string[]): Record<string, unknown> {
  const { run, layout, isWholeRun, captures } = context;
  const now = Date.now();
  const status = statusOf(run);
  return {
    formatVersion: FORMAT_VERSION,
    draglineVersion: run.draglineVersion,
    browserVersion: run.browserVersion,
    id: run.id,
    name: run.name,
    status,
    manual: run.manual,
    urls: run.urls.map((url) => redactUrl(url)),
    urlCount: run.urlCount,
    settings: { ...run.settings, layout },
    createdAt: isoOf(run.createdAt),
    startedAt: isoOf(run.startedAt),
    endedAt: isoOf(status === run.status ? run.endedAt : now),
    exportedAt: isoOf(now),
    counts: run.counts,
    chosenVersions: isWholeRun ? undefined : captures.length,
    notices: run.notices.map(({ text }) => text),
    unreadable: problems,
  };
}

/** The run's log, which names all of its pages and so stays out of an export of chosen ones. */
export async function logOf(context: ExportContext, problems: string[]): Promise<Bytes> {
  const { db, run, isWholeRun } = context;
  const lines = isWholeRun ? await db.log.where({ runId: run.id }).toArray() : [];
  const log = new ByteList();
  const at = Date.now();
  for (const line of [...lines, ...problems.map((text) => ({ at, level: 'error', text }))]) {
    log.addLine(`${isoOf(line.at)} ${line.level} ${line.text.replace(/\p{Cc}+/gu, ' ')}`);
  }
  return log.take();
}
