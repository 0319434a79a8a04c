import Papa from 'papaparse';
import { redactUrl } from '../capture/redact/url';
import { isOutsideScope } from '../crawl/reasons';
import type { Capture } from '../store/records';
import { oneLine } from '../text/one-line';
import { FORMATS } from './catalog';
import type { ExportContext } from './format';
import { lineOfCapture, lineOfEntry, type PageLine } from './page-lines';
import { entriesOf } from './stored-rows';

type Cell = string | number | undefined;

/** Without it, Excel reads a file in the system's legacy code page. */
const BYTE_ORDER_MARK = '\ufeff';
const LONGEST_EXCEL_CELL = 32_000;
/** Also after a semicolon, where Excel begins a new cell in much of the world. */
const BEFORE_FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

const COLUMNS: Record<string, (line: PageLine, versions: number) => Cell> = {
  URL: (line) => line.url,
  Outcome: (line) => line.outcome,
  Reason: (line) => line.reason,
  Detail: (line) => line.detail,
  Status: (line) => line.status,
  Title: (line) => line.title,
  Versions: (_, versions) => versions,
  'Captured (UTC)': (line) => line.capturedAt?.slice(0, 19).replace('T', ' '),
  Method: (line) => line.method ?? 'GET',
  'Final URL': (line) => line.finalUrl,
  Depth: (line) => line.depth,
  'Found on': (line) => line.foundOn,
  Source: (line) => line.source,
  API: (line) => line.api,
};

function asText(cell: Cell): Cell {
  if (typeof cell !== 'string') return cell;
  return oneLine(cell.slice(0, LONGEST_EXCEL_CELL)).replace(BEFORE_FORMULA, "$1'");
}

function csvRow(cells: Cell[]): string {
  const quotes = (cell: Cell) => typeof cell === 'string' && cell.includes(';');
  return `${Papa.unparse([cells.map(asText)], { quotes })}\r\n`;
}

/** A list of start URLs, without the credentials that they may hold. */
export function urlListCsv(urls: string[]): string {
  return (
    BYTE_ORDER_MARK +
    ['URL', ...urls.map((url) => redactUrl(url))].map((url) => csvRow([url])).join('')
  );
}

/** One row for each URL, in the order of discovery, describing its latest version. */
export async function writeCsv(context: ExportContext): Promise<void> {
  const { run, captures, isWholeRun, signal } = context;
  const captured = new Map<string, { latest: Capture; versions: number }>();
  for (const latest of captures) {
    captured.set(latest.key, { latest, versions: (captured.get(latest.key)?.versions ?? 0) + 1 });
  }

  const rows: { order: number; text: string }[] = [];
  const { queued, skipped, failed } = run.counts;
  const total = captured.size + (isWholeRun ? queued + skipped + failed : 0);
  for await (const entry of entriesOf(context)) {
    signal.throwIfAborted();
    const { latest, versions = 0 } = captured.get(entry.key) ?? {};
    if (!latest && (!isWholeRun || isOutsideScope(entry.reason))) continue;
    const line = latest ? lineOfCapture(latest, entry) : lineOfEntry(entry);
    const text = csvRow(Object.values(COLUMNS).map((cellOf) => cellOf(line, versions)));
    context.progress(rows.push({ order: entry.order, text }), Math.max(total, rows.length));
  }

  const body = rows.sort((a, b) => a.order - b.order).map((row) => row.text);
  const text = BYTE_ORDER_MARK + csvRow(Object.keys(COLUMNS)) + body.join('');
  const file = await context.createFile(context.baseName + FORMATS.csv.ending);
  await file.write(new TextEncoder().encode(text));
  await file.close();
}
