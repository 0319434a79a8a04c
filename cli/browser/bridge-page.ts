import type { Browser, CDPSession } from 'puppeteer-core';
import { CHROMIUM_EXTENSION_ID } from '../../lib/browser/identity';
import type { BridgeReply, BridgeRequest, Carrier } from '../bridge';
import { BrowserClosed } from './browser-closed';

const BRIDGE_URL = `chrome-extension://${CHROMIUM_EXTENSION_ID}/bridge.html`;

/** Runs in the bridge page. */
async function answer({ name, args }: BridgeRequest): Promise<BridgeReply> {
  try {
    return { value: await Reflect.get(globalThis, 'dragline')[name](...args) };
  } catch (thrown) {
    const { name, message } = thrown as Error;
    return { error: message, isInputError: name === 'InputError' };
  }
}

/** The code that puts a request to the bridge page. */
export function askingExpression(request: BridgeRequest): string {
  // JSON.parse, because as a literal a key named __proto__ would mean something else.
  return `(${answer})(JSON.parse(${JSON.stringify(JSON.stringify(request))}))`;
}

async function ask(page: CDPSession, request: BridgeRequest): Promise<BridgeReply> {
  const { result } = await page.send('Runtime.evaluate', {
    expression: askingExpression(request),
    awaitPromise: true,
    returnByValue: true,
  });
  return result.value;
}

/** Opens the bridge page outside the tab strip, where the user cannot close it by mistake. */
export async function openBridgePage(browser: Browser, root: CDPSession): Promise<Carrier> {
  const { targetId } = await root.send('Target.createTarget', {
    url: 'about:blank',
    hidden: true,
    background: true,
  });
  const { sessionId } = await root.send('Target.attachToTarget', { targetId, flatten: true });
  const page = root.connection()?.session(sessionId);
  if (!page) throw new BrowserClosed();

  await page.send('Page.enable');
  const loaded = new Promise((resolve) => page.on('Page.loadEventFired', resolve));
  const { errorText } = await page.send('Page.navigate', { url: BRIDGE_URL });
  if (errorText) throw new Error(`The extension's page did not open (${errorText}).`);
  await loaded;

  return (request) =>
    ask(page, request).catch((error) => {
      throw page.detached || !browser.connected ? new BrowserClosed() : error;
    });
}
