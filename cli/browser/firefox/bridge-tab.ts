import { setTimeout as sleep } from 'node:timers/promises';
import type { BridgeReply, Carrier } from '../../bridge';
import { askingExpression } from '../bridge-page';
import type { Send } from './bidi';
import { FIREFOX_UUID } from './preferences';

export const FIREFOX_ORIGIN = `moz-extension://${FIREFOX_UUID}`;

const LOADING_MS = 60_000;
const LOOK_EVERY_MS = 25;

async function evaluate(send: Send, context: string, expression: string): Promise<unknown> {
  const { result } = await send<{ result?: { value?: unknown } }>('script.evaluate', {
    expression,
    target: { context },
    awaitPromise: true,
  });
  return result?.value;
}

/** Firefox does not report the load of an extension's page, so the page is asked. */
export async function showExtensionPage(send: Send, context: string, url: string): Promise<void> {
  const isThere = `location.pathname === ${JSON.stringify(new URL(url).pathname)} && document.readyState === 'complete'`;
  send('browsingContext.navigate', { context, url, wait: 'none' }).catch(() => {});
  for (const end = Date.now() + LOADING_MS; Date.now() < end; await sleep(LOOK_EVERY_MS)) {
    if (await evaluate(send, context, isThere).catch(() => false)) return;
  }
  throw new Error("The extension's page did not open.");
}

/** Firefox has no pages outside the tab strip. The bridge is opened again if the user closes it. */
export async function openBridgeTab(send: Send): Promise<Carrier> {
  async function open(given?: string): Promise<string> {
    const create = () =>
      send<{ context: string }>('browsingContext.create', { type: 'tab', background: true });
    const context = given ?? (await create()).context;
    await showExtensionPage(send, context, `${FIREFOX_ORIGIN}/bridge.html`);
    return context;
  }
  const { contexts } = await send<{ contexts: { context: string }[] }>('browsingContext.getTree', {
    maxDepth: 0,
  });
  let tab = open(contexts[0]?.context);
  await tab;

  return async function carry(request): Promise<BridgeReply> {
    const asked = tab;
    const expression = `globalThis.dragline && ${askingExpression(request)}.then(JSON.stringify)`;
    const json = await evaluate(send, await asked, expression).catch((error: Error) => {
      if (!error.message.startsWith('no such frame')) throw error;
    });
    if (typeof json === 'string') return JSON.parse(json);
    if (tab === asked) tab = open();
    return carry(request);
  };
}
