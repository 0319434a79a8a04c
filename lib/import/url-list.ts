import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parseStartUrl } from '../crawl/identity';
import { LIMITS } from '../crawl/limits';
import { mayChangeData } from '../library/guarded';
import { InputError } from '../protocol/input-error';
import { oneLine } from '../text/one-line';
import { isUrlHeading, type Row, readRows } from './rows';
import { hasScheme, LIKENESS, urlLikeness, urlsInText } from './url-cell';

export interface UrlList {
  /** In the list's order, each once. */
  urls: string[];
  /** Rows that gave no URL: what they say, and why that is not usable. */
  problems: { line: number; text: string; reason: string }[];
}

const MAX_LIST_MIB = 64;
const QUOTED_CHARACTERS = 120;

function readText(input: string | Uint8Array): string {
  if (input.length > MAX_LIST_MIB * 1024 * 1024) {
    throw new InputError(`A URL list can be at most ${MAX_LIST_MIB} MiB.`);
  }
  const text = typeof input === 'string' ? input : legacyHookDecode(input, 'utf-8');
  if (text.includes('\0')) {
    throw new InputError('This is not a text file. In a spreadsheet, save it as "CSV UTF-8".');
  }
  return text;
}

const holdsUrl = (row: Row) => row.cells.some((cell) => urlLikeness(cell) >= LIKENESS.host);

/** The row that names the columns, in any language: the last before the URLs begin. */
function findHeader(rows: Row[]): Row | undefined {
  const named = rows.slice(0, 20).find((row) => row.cells.some(isUrlHeading) && !holdsUrl(row));
  if (named) return named;
  const start = rows.findIndex((row) => row.cells.some((cell) => urlLikeness(cell)));
  const above = rows[start - 1];
  const isLabels = above && above.cells.filter(Boolean).length > 1 && !/:\/|\d/.test(above.text);
  return isLabels ? above : undefined;
}

function withoutHeadings(rows: Row[], header: Row | undefined): Row[] {
  const isHeader = (row: Row) => `${row.cells}` === `${header?.cells}`;
  if (header)
    return rows.filter((row) => (row.line < header.line ? holdsUrl(row) : !isHeader(row)));
  // A single word could be an intranet's host, and a mistyped URL must be named.
  const isTitle = (row: Row) =>
    /\S \S/.test(row.text) && !/[/@]|\p{L}\.\p{L}|\d\.\d/u.test(row.text);
  const start = rows.findIndex((row) => !isTitle(row));
  return rows.slice(Math.max(start, 0));
}

/** The column that is headed URL; failing that, the one that looks most like it. */
function findUrlColumn(rows: Row[], header: Row | undefined): number {
  const scores: number[] = [];
  for (const { cells } of rows) {
    cells.forEach((cell, column) => {
      scores[column] = (scores[column] ?? 0) + urlLikeness(cell);
    });
  }
  const rank = (column: number) => {
    const heading = scores[column] ? (header?.cells[column] ?? '') : '';
    return /^ur[li]s?$/i.test(heading) ? 2 : Number(isUrlHeading(heading));
  };
  const score = (column: number) => scores[column] ?? 0;
  return [...scores.keys()].sort((a, b) => rank(b) - rank(a) || score(b) - score(a))[0] ?? 0;
}

function urlsInRow({ cells }: Row, column: number, hasHeader: boolean): string[] {
  const filled = cells.filter(Boolean);
  const isOnlyUrls = filled.every((cell) => urlLikeness(cell) >= LIKENESS.host);
  if (!hasHeader && isOnlyUrls) return filled.flatMap(urlsInText);
  const cell = cells[column] ?? '';
  const inCell = urlsInText(cell);
  // The cell's edges are the URL's, so a space within it is part of the path.
  if (inCell.length === 1 && hasScheme(cell) && /^\w+:\/\/\S+\/\S/.test(cell)) return [cell];
  // Under a header, a URL in another column means something else, such as where it was found.
  return inCell.length || hasHeader ? inCell : filled.filter(hasScheme).slice(0, 1);
}

/** In Dragline's own CSV. A start URL counts as approved, so these must not become one unasked. */
function wasGuarded({ cells }: Row, header: Row | undefined): boolean {
  const cell = (heading: string) => cells[header?.cells.indexOf(heading) ?? -1];
  return cell('Outcome') === 'skipped' && mayChangeData(cell('Reason'));
}

function whyNoUrl({ cells }: Row): string {
  return cells.some((cell) => cell.length > LIMITS.urlLength)
    ? `A URL can have at most ${LIMITS.urlLength} characters.`
    : 'No web address found. If there is one, start it with http(s)://.';
}

function startUrl(text: string): string {
  if (text.includes('\ufffd')) {
    throw new InputError('Its letters are not Unicode: save the list as "CSV UTF-8".');
  }
  return parseStartUrl(text);
}

/** One line of text is one URL, spaces and all, unless it holds several. Throws if any is unusable. */
export function parseTypedUrls(text: string): string[] {
  const found = urlsInText(text);
  return (found.length > 1 ? found : [text]).map((url) => parseStartUrl(url));
}

/** Reads the URLs out of a CSV file, or out of a list that was typed or pasted. */
export function parseUrlList(input: string | Uint8Array): UrlList {
  const { rows, isTable } = readRows(readText(input));
  const header = findHeader(rows);
  const data = withoutHeadings(rows, header);
  const column = findUrlColumn(data, header);

  const urls = new Set<string>();
  const problems: UrlList['problems'] = [];
  for (const row of data) {
    const report = (reason: string) => {
      const text = oneLine(row.text.trim());
      problems.push({ line: row.line, text: text.slice(0, QUOTED_CHARACTERS), reason });
    };
    if (wasGuarded(row, header)) {
      report('It was skipped because it could sign out or change data.');
      continue;
    }
    const found = isTable ? urlsInRow(row, column, !!header) : urlsInText(row.cells[0] ?? '');
    if (!found.length) report(whyNoUrl(row));
    for (const text of found) {
      try {
        urls.add(startUrl(text));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        report(error.message);
      }
    }
  }
  return { urls: [...urls], problems };
}
