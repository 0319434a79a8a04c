import type { Exchange } from '../../capture/exchange';

// Firefox can keep compiled scripts in memory, as the command has it do, and a page that gets one
// from there raises no event. The page that first loaded it may have been left unsaved.

const MOST_KEPT = 500;

/** What the crawl's tabs have loaded and the run has not stored yet, oldest first. */
const unstored = new Map<string, Exchange>();

export function rememberScript(exchange: Exchange): void {
  if (exchange.kind !== 'script' || exchange.gap) return;
  unstored.set(exchange.url, exchange);
  const [oldest = ''] = unstored.keys();
  if (unstored.size > MOST_KEPT) unstored.delete(oldest);
}

/** The responses for the scripts among a page's URLs that nothing else will store. */
export function recallScripts(urls: string[], isStored: (url: string) => boolean): Exchange[] {
  for (const url of unstored.keys()) if (isStored(url)) unstored.delete(url);
  return urls.flatMap((url) => unstored.get(url) ?? []);
}

export function forgetScripts(): void {
  unstored.clear();
}
