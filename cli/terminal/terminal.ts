import type { WriteStream } from 'node:tty';
import { plain, plainJson } from './text';

const BAR_WIDTH = 24;
/** A log file gets a line of progress this often. */
const LOG_INTERVAL_MS = 5000;
const ERASE_LINE = '\r\x1b[K';

interface Streams {
  stdout: Pick<WriteStream, 'write'>;
  stderr: Pick<WriteStream, 'write' | 'isTTY' | 'columns'>;
}

/** All that the command prints passes through here, where it is made safe for a terminal. */
export class Terminal {
  #barShown = false;
  #loggedAt = 0;

  constructor(
    private readonly options: { json?: boolean; quiet?: boolean },
    private readonly streams: Streams = process,
  ) {}

  progress(done: number, total: number, text: string): void {
    if (this.options.quiet) return;
    const { stderr } = this.streams;
    if (stderr.isTTY) {
      const filled = Math.floor(Math.min(done / (total || 1), 1) * BAR_WIDTH);
      const line = `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${plain(text)}`;
      // A line that wrapped could not be erased.
      stderr.write(ERASE_LINE + line.slice(0, (stderr.columns || 80) - 1));
      this.#barShown = true;
    } else if (Date.now() - this.#loggedAt >= LOG_INTERVAL_MS) {
      this.#loggedAt = Date.now();
      this.note(text);
    }
  }

  note(text: string): void {
    if (!this.options.quiet) this.alert(text);
  }

  /** For what the user must act on: shown even with --quiet. */
  alert(text: string): void {
    this.#eraseBar();
    this.streams.stderr.write(`${plain(text)}\n`);
  }

  /** The command's answer, on stdout: `data` with --json, otherwise `lines`. */
  result(data: unknown, lines: string[]): void {
    this.#eraseBar();
    const output = this.options.json ? [plainJson(data)] : lines.map(plain);
    for (const line of output) this.streams.stdout.write(`${line}\n`);
  }

  /** A result whose lines --quiet leaves out. */
  summary(data: unknown, lines: string[]): void {
    this.result(data, this.options.quiet ? [] : lines);
  }

  #eraseBar(): void {
    if (this.#barShown) this.streams.stderr.write(ERASE_LINE);
    this.#barShown = false;
  }
}
