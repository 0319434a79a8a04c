import browser from 'webextension-polyfill';
import { whileAwake } from './keep-awake';

const WATCHDOG = 'watchdog';
const STARTED = 'backgroundStarted';

let holders = 0;

/** Keeps the background alive for `work`, and has it started again if it is killed all the same. */
export async function underWatchdog(work: Promise<void>): Promise<void> {
  holders += 1;
  void browser.alarms.create(WATCHDOG, { periodInMinutes: 0.5 });
  try {
    await whileAwake(work);
  } finally {
    holders -= 1;
    if (holders === 0) void browser.alarms.clear(WATCHDOG);
  }
}

/** To be called as the background starts: an alarm wakes only a background that listens for it. */
export function answerWatchdog(): void {
  browser.alarms.onAlarm.addListener(({ name }) => {
    if (name === WATCHDOG && holders === 0) void browser.alarms.clear(WATCHDOG);
  });
  browser.runtime.onStartup.addListener(() => {});
}

/** True at the background's first start in a browser, false when it was only restarted. */
export async function isFirstStart(): Promise<boolean> {
  const stored = await browser.storage.session.get(STARTED);
  await browser.storage.session.set({ [STARTED]: true });
  return !stored[STARTED];
}
