import browser, { type WebRequest } from 'webextension-polyfill';
import { traits } from '#platform/traits';
import { listen } from '../browser/listen';
import { LONGEST_LAG_MS, type Navigation, ownVisits } from './own-visits';
import { cleansHistory } from './permission';

const PAGE_REQUESTS: WebRequest.RequestFilter = { urls: ['<all_urls>'], types: ['main_frame'] };

async function removeOwnVisits(url: string, navigations: Navigation[]): Promise<void> {
  if (!navigations.some(({ byCrawl }) => byCrawl) || !(await cleansHistory())) return;
  const visits = await browser.history.getVisits({ url });
  const times = visits.flatMap(({ visitTime }) => visitTime ?? []);
  const [before, after] = traits.visitMarginsMs;
  // By time, because deleting the URL would take the user's own visits to it as well.
  for (const time of ownVisits(times, navigations)) {
    await browser.history.deleteRange({ startTime: time - before, endTime: time + after });
  }
}

/**
 * If the option is on, takes each visit that a crawl tab makes out of the browser's history, until
 * the returned function is called. Held only during a run: its listeners hear every tab.
 */
export async function cleanHistory(isCrawlTab: (tabId: number) => boolean): Promise<() => void> {
  if (!(await cleansHistory())) return () => {};
  const recent = new Map<
    string,
    { navigations: Navigation[]; timer: ReturnType<typeof setTimeout> }
  >();

  function note(event: { url: string; tabId: number; frameId: number; timeStamp: number }): void {
    const { url, tabId, frameId, timeStamp } = event;
    if (frameId !== 0 || !url.startsWith('http')) return;
    const { navigations = [], timer } = recent.get(url) ?? {};
    clearTimeout(timer);
    navigations.push({ at: timeStamp, byCrawl: isCrawlTab(tabId) });
    // Judged once the URL has been left alone, when every navigation that could be meant is known.
    const judge = () => {
      recent.delete(url);
      void removeOwnVisits(url, navigations);
    };
    recent.set(url, { navigations, timer: setTimeout(judge, LONGEST_LAG_MS) });
  }

  const { onCommitted, onHistoryStateUpdated, onReferenceFragmentUpdated } = browser.webNavigation;
  const listening = new AbortController();
  for (const event of [onCommitted, onHistoryStateUpdated, onReferenceFragmentUpdated]) {
    listen(listening.signal, event, note);
  }
  // Hops that share one time go with the page that they lead to.
  if (traits.timesEachHop) {
    listen(listening.signal, browser.webRequest.onBeforeRedirect, note, PAGE_REQUESTS);
  }
  return () => listening.abort();
}
