import type { Page } from 'puppeteer-core';
import { IN_FIREFOX } from './firefox';

/** In Firefox, Puppeteer does not hear of the frames in an extension's page. The browser lists them. */
function unreportedFrame(page: Page) {
  const send = async (method, params) =>
    (await page.browser().connection.send(method, params)).result;
  async function context() {
    const { contexts } = await send('browsingContext.getTree', { root: page.mainFrame()._id });
    return contexts[0].children[0].context;
  }
  async function evaluate(code, ...args) {
    const { result, exceptionDetails } = await send('script.evaluate', {
      expression: `JSON.stringify((${code})(...${JSON.stringify(args)}))`,
      target: { context: await context() },
      awaitPromise: false,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result.value);
  }
  async function click(selector: string) {
    const middle = await evaluate((selector) => {
      const element = document.querySelector(selector);
      element.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = element.getClientRects()[0];
      return { x: x + width / 2, y: y + height / 2 };
    }, selector);
    const actions = [
      { type: 'pointerMove', ...middle },
      { type: 'pointerDown', button: 0 },
      { type: 'pointerUp', button: 0 },
    ];
    await send('input.performActions', {
      context: await context(),
      actions: [{ type: 'pointer', id: 'in-frame', actions }],
    });
  }
  return { evaluate, click };
}

/** The one frame of an extension's page. */
export async function frameOf(page: Page) {
  const element = await page.waitForSelector('iframe');
  return IN_FIREFOX ? unreportedFrame(page) : element.contentFrame();
}
