import browser from 'webextension-polyfill';
import { LONGEST_LAG_MS, type Navigation, ownVisits } from './own-visits';
import { cleansHistory } from './permission';

/** Visits are timed to the microsecond. The hops of a redirect share one time, and go together. */
const ONE_VISIT_MS = 0.002;

async function removeOwnVisits(url: string, navigations: Navigation[]): Promise<void> {
  if (!navigations.some(({ byCrawl }) => byCrawl)) return;
  const visits = await browser.history.getVisits({ url });
  const times = visits.flatMap(({ visitTime }) => visitTime ?? []);
  // By time, because deleting the URL would take the user's own visits to it as well.
  for (const time of ownVisits(times, navigations)) {
    const range = { startTime: time - ONE_VISIT_MS, endTime: time + ONE_VISIT_MS };
    await browser.history.deleteRange(range);
  }
}

/**
 * While the option is on, takes each visit that a crawl tab makes out of the browser's history.
 * Returns the function to tell whenever the crawl's tabs change.
 */
export function historyCleaner(): (crawlTabs: ReadonlySet<number>) => Promise<void> {
  let tabs: ReadonlySet<number> = new Set();
  const recent = new Map<string, { navigations: Navigation[]; timer: NodeJS.Timeout }>();

  function note(event: { url: string; tabId: number; frameId: number; timeStamp: number }): void {
    const { url, tabId, frameId, timeStamp } = event;
    if (frameId !== 0 || !url.startsWith('http')) return;
    const { navigations = [], timer } = recent.get(url) ?? {};
    clearTimeout(timer);
    navigations.push({ url, at: timeStamp, byCrawl: tabs.has(tabId) });
    // Judged once the URL has been left alone, when every navigation that could be meant is known.
    const judge = () => {
      recent.delete(url);
      void removeOwnVisits(url, navigations);
    };
    recent.set(url, { navigations, timer: setTimeout(judge, LONGEST_LAG_MS) });
  }

  const { onCommitted, onHistoryStateUpdated, onReferenceFragmentUpdated } = browser.webNavigation;
  const events = [onCommitted, onHistoryStateUpdated, onReferenceFragmentUpdated];
  return async (crawlTabs) => {
    tabs = crawlTabs;
    // Only during a crawl: these listeners would wake the worker for all of the user's browsing.
    const isWanted = (await cleansHistory()) && tabs.size > 0;
    for (const event of events) {
      if (!isWanted) event.removeListener(note);
      else if (!event.hasListener(note)) event.addListener(note);
    }
  };
}
