import browser, { type Runtime } from 'webextension-polyfill';
import { InputError } from './input-error';
import type { CommandName, Handlers, ReplyOf, RequestOf } from './messages';

interface Envelope {
  command: CommandName;
  request?: unknown;
}

type Reply = { value?: unknown } | { error: string; isInputError: boolean };

export async function send<Name extends CommandName>(
  command: Name,
  ...[request]: RequestOf<Name>
): Promise<ReplyOf<Name>> {
  const reply = await browser.runtime.sendMessage<Envelope, Reply>({ command, request });
  if ('error' in reply) throw new (reply.isInputError ? InputError : Error)(reply.error);
  return reply.value as ReplyOf<Name>;
}

/** Content scripts share the extension's ID, but run in a web page's process: only the URL tells. */
function isOwnPage(sender: Runtime.MessageSender): boolean {
  return sender.id === browser.runtime.id && !!sender.url?.startsWith(browser.runtime.getURL('/'));
}

async function answer(handle: () => Promise<unknown>): Promise<Reply> {
  try {
    return { value: await handle() };
  } catch (error) {
    return { error: (error as Error).message, isInputError: error instanceof InputError };
  }
}

/** Answers the commands in `handlers`, once `ready`. Each area of the background serves its own. */
export function serve(
  handlers: Partial<Handlers>,
  ready: Promise<unknown> = Promise.resolve(),
): void {
  browser.runtime.onMessage.addListener((message: unknown, sender: Runtime.MessageSender) => {
    const { command, request } = (message ?? {}) as Envelope;
    if (!isOwnPage(sender) || !Object.hasOwn(handlers, command)) return undefined;
    const handler = handlers[command] as (request: unknown) => unknown;
    return answer(() => ready.then(() => handler(request)));
  });
}
