import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { CHROMIUM_EXTENSION_ID } from '../../lib/browser/identity';
import { Bridge, type BridgeReply, type BridgeRequest } from '../bridge';
import { chromiumFlags } from './flags';

export interface LaunchOptions {
  executable: string;
  /** The folder of the built extension. */
  extension: string;
  profile: string;
  headed: boolean;
  args?: string[];
}

export interface Launched {
  browser: Browser;
  bridge: Bridge;
  /** The bridge page. */
  page: Page;
}

/** Runs in the bridge page. */
async function answer({ name, args }: BridgeRequest): Promise<BridgeReply> {
  try {
    return { value: await Reflect.get(globalThis, 'dragline')[name](...args) };
  } catch (error) {
    return {
      error: (error as Error).message,
      isInputError: (error as Error).name === 'InputError',
    };
  }
}

async function install(browser: Browser, extension: string): Promise<Launched> {
  await browser.installExtension(extension);
  const page = await browser.newPage();
  await page.goto(`chrome-extension://${CHROMIUM_EXTENSION_ID}/bridge.html`);
  return { browser, page, bridge: new Bridge((request) => page.evaluate(answer, request)) };
}

export async function launchChromium(options: LaunchOptions): Promise<Launched> {
  const browser = await puppeteer.launch({
    executablePath: options.executable,
    ignoreDefaultArgs: true,
    args: [...chromiumFlags(options), ...(options.args ?? []), 'about:blank'],
    pipe: true,
    defaultViewport: null,
    protocolTimeout: 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  try {
    const launched = await install(browser, options.extension);
    if (await launched.bridge.call('isBackgroundCurrent')) return launched;
    // Installing a second time is what makes Chromium drop the script that it cached.
    return await install(browser, options.extension);
  } catch (error) {
    await browser.close();
    throw error;
  }
}
