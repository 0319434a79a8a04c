/** Control codes, line separators, and the marks that reverse the direction of text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text from a page or a file as one line that cannot move the cursor or retitle the window. */
export function plain(text: string): string {
  return text.replace(/[\t\r\n]+/g, ' ').replace(UNSAFE, '\uFFFD');
}

/** JSON escapes only the ASCII control codes by itself. */
export function plainJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 4);
  return `${(bytes / 1000 ** power).toFixed(power && 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Rows as lines, with every column padded to its widest cell. */
export function columns(rows: string[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
