import { type Bytes, joinBytes } from '../../capture/exchange';
import { transform } from '../../store/bodies';
import { struct } from './struct';

const BLOCK_SIZE = 32768;
const HEADER_SIZE = 36;
const FOLDER_SIZE = 8;
const MSZIP = 1;
const ARCHIVE_ATTRIBUTE = 0x20;
const ascii = new TextEncoder();

/** XOR of little-endian words. The last one to three bytes count in the opposite order. */
function checksum(bytes: Bytes): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length & ~3;
  let sum = bytes.subarray(whole).reduce((tail, byte) => (tail << 8) | byte, 0);
  for (let at = 0; at < whole; at += 4) sum ^= view.getUint32(at, true);
  return sum;
}

async function packBlock(plain: Bytes): Promise<Bytes> {
  const deflated = await transform(plain, new CompressionStream('deflate-raw'));
  // MSZIP lets a block grow by 12 bytes at most, which only a single stored block guarantees.
  const body =
    deflated.length < plain.length
      ? [deflated]
      : [struct([1, 1], [2, plain.length], [2, ~plain.length]), plain];
  const data = joinBytes([ascii.encode('CK'), ...body]);
  const sizes = struct([2, data.length], [2, plain.length]);
  return joinBytes([struct([4, checksum(data) ^ checksum(sizes)]), sizes, data]);
}

function dosTime(at: Date): Bytes {
  const date = ((at.getFullYear() - 1980) << 9) | ((at.getMonth() + 1) << 5) | at.getDate();
  const time = (at.getHours() << 11) | (at.getMinutes() << 5) | (at.getSeconds() >> 1);
  return struct([2, date], [2, time]);
}

/** A cabinet of one MSZIP folder. Files are compressed as they come, and not kept. */
export class Cabinet {
  private readonly entries: Bytes[] = [];
  private readonly blocks: Bytes[] = [];
  private readonly pending = new Uint8Array(BLOCK_SIZE);
  /** Of its files, before compression. */
  size = 0;

  constructor(private readonly modifiedAt: Date) {}

  /** `name` is ASCII. */
  async add(name: string, bytes: Bytes): Promise<void> {
    this.entries.push(
      joinBytes([
        struct([4, bytes.length], [4, this.size], [2, 0]),
        dosTime(this.modifiedAt),
        struct([2, ARCHIVE_ATTRIBUTE]),
        ascii.encode(`${name}\0`),
      ]),
    );
    for (let at = 0; at < bytes.length; ) {
      const filled = this.size % BLOCK_SIZE;
      const piece = bytes.subarray(at, at + BLOCK_SIZE - filled);
      this.pending.set(piece, filled);
      at += piece.length;
      this.size += piece.length;
      if (this.size % BLOCK_SIZE === 0) this.blocks.push(await packBlock(this.pending));
    }
  }

  async finish(): Promise<Bytes> {
    const filled = this.size % BLOCK_SIZE;
    if (filled > 0) this.blocks.push(await packBlock(this.pending.subarray(0, filled)));
    const blocks = this.blocks.splice(0);
    const entries = joinBytes(this.entries);
    const entriesAt = HEADER_SIZE + FOLDER_SIZE;
    const blocksAt = entriesAt + entries.length;
    const total = blocks.reduce((sum, block) => sum + block.length, blocksAt);
    return joinBytes([
      ascii.encode('MSCF'),
      struct([4, 0], [4, total], [4, 0], [4, entriesAt], [4, 0]),
      // Version 1.3, one folder, the files; no flags, and not one of a set.
      struct([1, 3], [1, 1], [2, 1], [2, this.entries.length], [2, 0], [2, 0], [2, 0]),
      struct([4, blocksAt], [2, blocks.length], [2, MSZIP]),
      entries,
      ...blocks,
    ]);
  }
}
