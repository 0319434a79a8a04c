import { type Bytes, joinBytes } from '../../capture/exchange';
import { CATALOG, type Column, type Row, SCHEMA, type Tables } from './schema';
import { type Field, packFields } from './struct';

const UTF8_CODE_PAGE = 65001;
const WIDE_REFERENCES = 0x80000000;

/** Every string of the database, once. Tables hold its number, from 1. */
class StringPool {
  private readonly strings = new Map<string, { id: number; uses: number }>();

  use(text: string): number {
    const entry = this.strings.get(text) ?? { id: this.strings.size + 1, uses: 0 };
    this.strings.set(text, entry);
    entry.uses++;
    return entry.id;
  }

  get referenceWidth(): 2 | 3 {
    return this.strings.size > 0xffff ? 3 : 2;
  }

  streams(): { _StringPool: Bytes; _StringData: Bytes } {
    const encoder = new TextEncoder();
    const texts: Bytes[] = [];
    const fields: Field[] = [];
    let isAscii = true;
    for (const [text, { uses }] of this.strings) {
      const bytes = encoder.encode(text);
      isAscii &&= bytes.length === text.length;
      texts.push(bytes);
      fields.push([2, bytes.length], [2, Math.min(uses, 0xffff)]);
    }
    const flags = this.referenceWidth === 3 ? WIDE_REFERENCES : 0;
    const header: Field = [4, (isAscii ? 0 : UTF8_CODE_PAGE) | flags];
    return { _StringPool: packFields([header, ...fields]), _StringData: joinBytes(texts) };
  }
}

const isInteger = ({ type }: Column) => /^i/i.test(type);
const isNullable = ({ type }: Column) => /^[A-Z]/.test(type);
const declaredWidth = ({ type }: Column) => Number(type.slice(1));

function typeBits(column: Column): number {
  const integerKind = declaredWidth(column) === 2 ? 0x500 : 0x100;
  const textKind = /^l/i.test(column.type) ? 0xf00 : 0xd00;
  const flags = (isNullable(column) ? 0x1000 : 0) | (column.isKey ? 0x2000 : 0);
  return (isInteger(column) ? integerKind : textKind) | flags | declaredWidth(column);
}

function describeSchema(): Record<'_Tables' | '_Columns' | '_Validation', Row[]> {
  const columns = Object.entries<Column[]>(SCHEMA).flatMap(([Table, list]) =>
    list.map((column, index) => ({ Table, column, index })),
  );
  return {
    _Tables: Object.keys(SCHEMA).map((Name) => ({ Name })),
    _Columns: columns.map(({ Table, column, index }) => ({
      Table,
      Number: index + 1,
      Name: column.name,
      Type: typeBits(column),
    })),
    _Validation: columns.map(({ Table, column }) => ({
      Table,
      Column: column.name,
      Nullable: isNullable(column) ? 'Y' : 'N',
      KeyTable: column.references,
      KeyColumn: column.references && 1,
      Category: column.category,
    })),
  };
}

/** Zero is null, so integers are stored with half their range added. */
function storedValue(row: Row, column: Column, pool: StringPool): number {
  const value = row[column.name];
  if (value === undefined) return 0;
  return typeof value === 'string' ? pool.use(value) : value + 2 ** (declaredWidth(column) * 8 - 1);
}

/** The installer searches a table by its keys, which are its first columns, as they are stored. */
function byStoredValues(a: number[], b: number[]): number {
  const index = a.findIndex((value, column) => value !== b[column]);
  return (a[index] ?? 0) - (b[index] ?? 0);
}

/** The streams of an installer database, by table name. A table is stored column by column. */
export function encodeTables(tables: Tables): Record<string, Bytes> {
  const pool = new StringPool();
  const rowsOf: Record<string, Row[]> = { ...describeSchema(), ...tables };
  const stored = Object.entries<Column[]>({ ...CATALOG, ...SCHEMA }).map(([name, columns]) => {
    const rows = (rowsOf[name] ?? []).map((row) => {
      return columns.map((column) => storedValue(row, column, pool));
    });
    return { name, columns, rows: rows.sort(byStoredValues) };
  });

  const streams: Record<string, Bytes> = pool.streams();
  for (const { name, columns, rows } of stored) {
    const fields = columns.flatMap((column, index) => {
      const width = isInteger(column) ? (declaredWidth(column) as 2 | 4) : pool.referenceWidth;
      return rows.map((row): Field => [width, row[index] ?? 0]);
    });
    streams[name] = packFields(fields);
  }
  return streams;
}
