import browser from 'webextension-polyfill';

/** Browsers stop a background that has made no extension call for 30 seconds. */
const CALL_EVERY_MS = 20_000;

export async function whileAwake<Result>(work: Promise<Result>): Promise<Result> {
  const timer = setInterval(() => browser.runtime.getPlatformInfo(), CALL_EVERY_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
