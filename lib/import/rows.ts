import Papa from 'papaparse';
import { cleanCell, continuesUrl, hasScheme, LIKENESS, urlLikeness } from './url-cell';

export interface Row {
  /** Where it starts, from 1. A quoted cell may span lines. */
  line: number;
  text: string;
  cells: string[];
}

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_CHARACTERS = 64 * 1024;
const EXCEL_DECLARATION = /^"?sep=(.)"?(?=\n)/i;
const COMMENT = /^\s*(```|#(\s+[^\s,;|]|https?:|www\.|\s*$))/i;

function splitLine(text: string, delimiter: string): string[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  return errors.length ? text.split(delimiter) : (data[0] ?? []);
}

function byLine(text: string, cellsOf: (line: string) => string[]): Row[] {
  return text.split('\n').map((line, index) => ({
    line: index + 1,
    text: line,
    cells: cellsOf(line).map(cleanCell),
  }));
}

function splitRows(text: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  let [start, line, malformed] = [0, 1, false];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors, meta }) {
      const source = text.slice(start, meta.cursor);
      malformed ||= errors.length > 0;
      rows.push({ line, text: source, cells: data.map(cleanCell) });
      line += source.split('\n').length - 1;
      start = meta.cursor;
    },
  });
  // A stray quote would swallow the rows after it.
  return malformed ? byLine(text, (source) => splitLine(source, delimiter)) : rows;
}

/** Whether a row with several cells cannot be one URL that happens to hold the separator. */
function showsColumns({ text, cells }: Row): boolean {
  const [first = '', ...rest] = cells;
  return (
    urlLikeness(first) === LIKENESS.none ||
    urlLikeness(text.trim()) === LIKENESS.none ||
    /[\s"]/.test(text.trim()) ||
    /^[^?]*\/$/.test(first) ||
    !/[^:/]\//.test(first) ||
    rest.some((cell) => cell === '' || (hasScheme(cell) && !first.includes('?')))
  );
}

/** Weaker: it counts only if all rows are equally wide, as the URLs of a plain list rarely are. */
function suggestsColumns({ cells: [first = '', ...rest] }: Row): boolean {
  const isLabel = (cell: string) => /^\p{Lu}\p{Ll}+$/u.test(cell);
  if (/[?#@]/.test(first)) return rest.some(isLabel);
  return !rest.some((cell) => cell.startsWith('_') || continuesUrl(cell));
}

/** How many rows speak for this being a table, or 0 if it is not one. */
function tableEvidence(rows: Row[]): number {
  const holdsUrl = (row: Row) => row.cells.some((cell) => urlLikeness(cell) > LIKENESS.none);
  const data = rows.filter(holdsUrl);
  const wide = data.filter((row) => row.cells.length > 1);
  const above = rows
    .slice(0, rows.indexOf(data[0] as Row))
    .findLast((row) => row.cells.some(Boolean));
  const namesColumns = above?.cells.some(isUrlHeading);
  if (namesColumns) return above?.cells.length === 1 ? 0 : rows.length + 1;
  if (wide.length * 2 <= data.length) return 0;
  const isRegular = data.every(({ cells }) => cells.length === data[0]?.cells.length);
  return wide.filter((row) => showsColumns(row) || (isRegular && suggestsColumns(row))).length;
}

const HEADING =
  /^((start|seed|page|site|web|full|target|source)[ _-]?)?(ur[li]|link|href|address|adresse|web ?site|domain|host|loc)e?s?:?$/i;

export function isUrlHeading(cell: string): boolean {
  return HEADING.test(cell);
}

// Papa's own guess counts separators, and so cuts a plain list at the commas inside its URLs.
function findSeparator(text: string): string | undefined {
  const end = text.indexOf('\n', SAMPLE_CHARACTERS);
  const sample = end < 0 ? text : text.slice(0, end);
  let best: { separator?: string; evidence: number } = { evidence: 0 };
  for (const separator of SEPARATORS.filter((candidate) => sample.includes(candidate))) {
    const evidence = tableEvidence(splitRows(sample, separator));
    if (evidence > best.evidence) best = { separator, evidence };
  }
  return best.separator;
}

/** The rows that hold anything. In a plain list each line is one cell. */
export function readRows(input: string): { rows: Row[]; isTable: boolean } {
  const lines = input.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const text = lines.replace(EXCEL_DECLARATION, '');
  const separator = EXCEL_DECLARATION.exec(lines)?.[1] ?? findSeparator(text);
  const rows = separator ? splitRows(text, separator) : byLine(text, (line) => [line]);
  const isComment = (row: Row) => COMMENT.test(row.text) && !row.cells.some(isUrlHeading);
  return {
    rows: rows.filter((row) => row.cells.some(Boolean) && !isComment(row)),
    isTable: separator !== undefined,
  };
}
