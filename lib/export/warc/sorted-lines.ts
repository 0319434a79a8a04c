import type { Bytes } from '../../capture/exchange';
import { gunzip } from '../../store/bodies';
import { gzip } from '../../store/pack';

const LINES_IN_A_RUN = 8192;
const LINES_IN_A_BLOCK = 256;

async function* linesOf(blocks: Bytes[]): AsyncGenerator<string> {
  for (const block of blocks) {
    const bytes = await gunzip(block);
    const lines = new TextDecoder().decode(bytes).split('\n');
    yield* lines;
  }
}

type Lines = AsyncGenerator<string> | IterableIterator<string>;

async function* merged(left: Lines, right: Lines): AsyncGenerator<string> {
  let [a, b] = [await left.next(), await right.next()];
  while (!a.done || !b.done) {
    if (b.done || (!a.done && a.value <= b.value)) {
      yield a.value;
      a = await left.next();
    } else {
      yield b.value;
      b = await right.next();
    }
  }
}

/** Sorts more lines than are worth holding as strings: they wait in sorted, compressed runs. */
export class SortedLines {
  readonly #runs: Lines[] = [];
  readonly #latest: string[] = [];

  constructor(private readonly linesInARun = LINES_IN_A_RUN) {}

  async add(line: string): Promise<void> {
    if (this.#latest.push(line) < this.linesInARun) return;
    const lines = this.#latest.splice(0).sort();
    const blocks: Bytes[] = [];
    while (lines.length > 0) {
      const bytes = new TextEncoder().encode(lines.splice(0, LINES_IN_A_BLOCK).join('\n'));
      blocks.push(await gzip(bytes));
    }
    this.#runs.push(linesOf(blocks));
  }

  /** All lines in order, once. */
  take(): Lines {
    const runs = [...this.#runs.splice(0), this.#latest.splice(0).sort().values()];
    while (runs.length > 1) runs.push(merged(runs.shift() as Lines, runs.shift() as Lines));
    return runs[0] as Lines;
  }
}
