const END_OF_BLOCK = 256;
const LENGTH_CODE_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** Indexed by the next bits of a stream. An entry is a symbol times 16, plus its code's length. */
function tableOf(lengths: number[]): Uint16Array {
  const longest = Math.max(...lengths);
  const table = new Uint16Array(1 << longest);
  for (let length = 1, code = 0; length <= longest; length++, code <<= 1) {
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] !== length) continue;
      let reversed = 0;
      for (let bit = 0; bit < length; bit++) reversed = (reversed << 1) | ((code >> bit) & 1);
      for (let at = reversed; at < table.length; at += 1 << length)
        table[at] = symbol * 16 + length;
      code++;
    }
  }
  return table;
}

const repeated = (value: number, times: number): number[] => new Array(times).fill(value);

const FIXED_TABLES = [
  tableOf([...repeated(8, 144), ...repeated(9, 112), ...repeated(7, 24), ...repeated(8, 8)]),
  tableOf(repeated(5, 32)),
] as const;

/** A place in a stream. Bits count from a byte's lowest. */
export interface BitPlace {
  byte: number;
  bit: number;
}

class BitReader implements BitPlace {
  byte = 0;
  bit = 0;

  constructor(private readonly bytes: Uint8Array) {}

  read(count: number): number {
    const value = this.peek() & ((1 << count) - 1);
    this.skip(count);
    return value;
  }

  symbol(table: Uint16Array): number {
    const entry = table[this.peek() & (table.length - 1)];
    if (!entry || this.byte >= this.bytes.length) throw new Error('Its compression is damaged.');
    this.skip(entry & 15);
    return entry >> 4;
  }

  skip(count: number): void {
    this.byte += (this.bit + count) >> 3;
    this.bit = (this.bit + count) & 7;
  }

  private peek(): number {
    const { bytes, byte } = this;
    const next =
      (bytes[byte] ?? 0) | ((bytes[byte + 1] ?? 0) << 8) | ((bytes[byte + 2] ?? 0) << 16);
    return next >> this.bit;
  }
}

function readTables(reader: BitReader): readonly [Uint16Array, Uint16Array] {
  const literals = reader.read(5) + 257;
  const distances = reader.read(5) + 1;
  const codeLengths = repeated(0, LENGTH_CODE_ORDER.length);
  for (const at of LENGTH_CODE_ORDER.slice(0, reader.read(4) + 4)) codeLengths[at] = reader.read(3);
  const table = tableOf(codeLengths);
  const lengths: number[] = [];
  while (lengths.length < literals + distances) {
    const symbol = reader.symbol(table);
    if (symbol < 16) lengths.push(symbol);
    else if (symbol === 16) lengths.push(...repeated(lengths.at(-1) ?? 0, 3 + reader.read(2)));
    else lengths.push(...repeated(0, symbol === 17 ? 3 + reader.read(3) : 11 + reader.read(7)));
  }
  return [tableOf(lengths.slice(0, literals)), tableOf(lengths.slice(literals))];
}

function skipBlock(reader: BitReader): void {
  const type = reader.read(2);
  if (type === 0) {
    reader.skip(-reader.bit & 7);
    reader.skip(reader.read(16) * 8 + 16);
    return;
  }
  const [literals, distances] = type === 1 ? FIXED_TABLES : readTables(reader);
  for (let code = reader.symbol(literals); code !== END_OF_BLOCK; code = reader.symbol(literals)) {
    if (code < END_OF_BLOCK) continue;
    // The extra bits of a match's length, and then of its distance.
    if (code >= 265 && code < 285) reader.skip((code - 261) >> 2);
    reader.skip(Math.max(0, (reader.symbol(distances) >> 1) - 1));
  }
}

/** Where a deflate stream (RFC 1951) marks its last block, and where that block ends. */
export function findDeflateEnd(deflated: Uint8Array): { mark: BitPlace; end: BitPlace } {
  const reader = new BitReader(deflated);
  while (reader.byte < deflated.length) {
    const mark = { byte: reader.byte, bit: reader.bit };
    const isLast = reader.read(1) === 1;
    skipBlock(reader);
    if (isLast) return { mark, end: reader };
  }
  throw new Error('Its compression is cut short.');
}
