import type { Terminal } from './terminal/terminal';

/** The options that every command takes. */
export interface CommonOptions {
  profile: string;
  browser: string;
  headed?: boolean;
  json?: boolean;
  quiet?: boolean;
}

/** What a command is given besides its own arguments. */
export interface Context {
  options: CommonOptions;
  terminal: Terminal;
  /** Aborts at the first Ctrl-C. */
  interrupt: AbortSignal;
}
