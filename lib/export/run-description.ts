import type { Bytes } from '../capture/exchange';
import { lastStatusOf, type RunStatus } from '../run/status';
import type { Run } from '../store/records';
import { oneLine } from '../text/one-line';
import { ByteList } from './byte-list';
import type { ExportContext } from './format';

const FORMAT_VERSION = 1;

const isoOf = (time: number | undefined) => (time ? new Date(time).toISOString() : undefined);

/** An export at a run's end is made before the run has its last status. */
export function statusOf(run: Run): RunStatus {
  return run.status === 'finishing' || run.status === 'uploading' ? lastStatusOf(run) : run.status;
}

/** The run's own record has only the start of a long list. */
async function listedUrls({ db, run, redacted }: ExportContext): Promise<string[]> {
  const sites = (await db.startLists.get(run.id))?.urls ?? [];
  return sites.flat().map((start) => redacted(start).url);
}

/** What run.json says. Each field is named, so that nothing private can slip in with a new one. */
export async function describeRun(context: ExportContext, problems: string[]): Promise<object> {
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
    urls: await listedUrls(context),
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
    log.addLine(`${isoOf(line.at)} ${line.level} ${oneLine(line.text)}`);
  }
  return log.take();
}
