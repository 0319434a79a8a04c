import { join } from 'node:path';
import { dataFolder } from './folders';
import type { Terminal } from './terminal/terminal';

/** The options that every command takes. */
export interface CommonOptions {
  profile: string;
  browser: string;
  headed?: boolean;
  json?: boolean;
  quiet?: boolean;
}

export const DEFAULT_OPTIONS: CommonOptions = {
  profile: join(dataFolder(), 'profile'),
  browser: 'chromium',
};

/** What a command is given besides its own arguments. */
export interface Context {
  options: CommonOptions;
  terminal: Terminal;
  /** Aborts at the first Ctrl-C. */
  interrupt: AbortSignal;
}
