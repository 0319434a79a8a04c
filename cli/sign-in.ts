import { createInterface } from 'node:readline';
import type { Bridge } from './bridge';
import type { Context } from './context';
import { EXIT, Failure } from './failure';
import { poll } from './poll';

/**
 * Shows `url` and waits for Enter, or for its tab to close, which needs no terminal.
 * Gives the tab's ID, as some applications keep their sign-in in the tab itself.
 */
export async function waitForSignIn(
  { terminal, interrupt }: Context,
  bridge: Bridge,
  url?: string,
): Promise<number | undefined> {
  const tabId = await bridge.call('openTab', url);
  terminal.alert('Sign in, in the browser. Then press Enter here, or close that tab.');

  let hasAnswered = false;
  const input = createInterface({ input: process.stdin }).once('line', () => {
    hasAnswered = true;
  });
  try {
    await poll(async () => {
      if (interrupt.aborted) throw new Failure('Interrupted before the sign-in.', EXIT.interrupted);
      return hasAnswered || !(await bridge.call('hasTab', tabId)) || undefined;
    });
  } finally {
    input.close();
  }
  return tabId;
}
