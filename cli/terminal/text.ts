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
