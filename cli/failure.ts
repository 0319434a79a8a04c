import { InputError } from '../lib/protocol/input-error';

export const EXIT = {
  finished: 0,
  failed: 1,
  usage: 2,
  signInNeeded: 3,
  interrupted: 130,
} as const;

/** Ends the command with one line and a chosen exit code. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
  ) {
    super(message);
  }
}

export function exitCodeOf(error: unknown): number {
  if (error instanceof Failure) return error.exitCode;
  return error instanceof InputError ? EXIT.usage : EXIT.failed;
}

/** "no such file or directory" out of "ENOENT: no such file or directory, open '…'". */
export function fileProblem(error: unknown): string {
  const { message } = error as Error;
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
