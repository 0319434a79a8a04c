import type { Browser, LaunchOptions as PuppeteerOptions } from 'puppeteer-core';
import { Bridge } from '../bridge';
import { Failure } from '../failure';
import { openBridgePage } from './bridge-page';
import { chromiumFlags } from './flags';

export interface LaunchOptions extends Pick<PuppeteerOptions, 'args' | 'targetFilter'> {
  executable: string;
  /** The folder of the built extension. */
  extension: string;
  profile: string;
  headed: boolean;
}

async function start(options: LaunchOptions): Promise<Browser> {
  const { launch } = await import('puppeteer-core');
  return launch({
    executablePath: options.executable,
    ignoreDefaultArgs: true,
    args: [...chromiumFlags(options), ...(options.args ?? []), 'about:blank'],
    // A port would let every user of the machine command the browser.
    pipe: true,
    targetFilter: options.targetFilter,
    waitForInitialPage: false,
    defaultViewport: null,
    protocolTimeout: 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
}

async function install(browser: Browser, extension: string): Promise<Bridge> {
  const root = await browser.target().createCDPSession();
  const load = async () => {
    await browser.installExtension(extension);
    return new Bridge(await openBridgePage(browser, root));
  };
  const bridge = await load();
  // Installing a second time is what makes Chromium drop a background script that it cached.
  return (await bridge.call('isBackgroundCurrent')) ? bridge : load();
}

/** Starts a browser on the profile, with this build of the extension running in it. */
export async function launchChromium(
  options: LaunchOptions,
): Promise<{ browser: Browser; bridge: Bridge }> {
  const browser = await start(options).catch((error: Error) => {
    throw new Failure(
      `${options.executable} did not start as a Chromium browser (${error.message.split('\n')[0]}).`,
    );
  });
  try {
    return { browser, bridge: await install(browser, options.extension) };
  } catch (error) {
    await browser.close();
    throw new Failure(
      `${options.executable} did not load the extension: ${(error as Error).message}`,
    );
  }
}
