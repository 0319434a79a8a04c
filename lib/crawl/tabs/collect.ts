import type { CrawlTab, Landing, OpenRequest, Traffic } from '../../browser/tab';
import { readPage } from '../../capture/read-page';
import { withoutFragment } from '../../text/fragment';
import { BROKEN_BODY } from '../reasons';
import type { PageVisit, Visit } from '../visit';
import type { Settling } from './settle';

const OVERDUE_MS = 2000;

function isOverdue({ kind, answeredAt, startedAt }: OpenRequest): boolean {
  return kind === 'data' && !answeredAt && Date.now() - startedAt > OVERDUE_MS;
}

/** Requests that failed, and replies whose bodies have stalled or are never read by the page. */
function gapsIn(traffic: Traffic): string[] {
  const begun = traffic
    .pending()
    .filter((it) => it.kind === 'data' && it.answeredAt && !it.isStream);
  return [...traffic.takeUnanswered(), ...begun.map(({ url }) => url)];
}

/** How many of its host's connections a page keeps for itself, with streams and long polls. */
export function connectionsHeld(tab: CrawlTab): number {
  return tab.traffic.pending().filter((it) => !it.isMultiplexed && (it.isStream || isOverdue(it)))
    .length;
}

/** Takes from a tab what its landing amounts to. `isLate`: the timeout cut the wait short. */
export async function collect(
  tab: CrawlTab,
  landing: Landing,
  settling: Settling,
  isLate = false,
): Promise<Visit> {
  const links = [...tab.takeLinks(), ...settling.opened];
  const { url: finalUrl } = landing;
  if (landing.kind !== 'page' && landing.kind !== 'file') {
    const { url: _, ...miss } = landing;
    return { ...miss, finalUrl };
  }
  if (landing.kind === 'file') {
    const { file } = landing;
    if (file.gap === 'too-large') return { kind: 'skipped', reason: 'too-large', finalUrl };
    if (file.gap) return { kind: 'failed', ...BROKEN_BODY };
    const hops = (await tab.traffic.take()).filter((it) => it.isTopDocument && it.url !== file.url);
    return { kind: 'file', file, finalUrl, status: file.status, exchanges: [...hops, file], links };
  }

  if (settling.hasScrolled) await tab.probe({ rewind: true });
  const loading = tab.traffic.pending().filter((it) => !it.isStream && (isLate || isOverdue(it)));
  const reading = await readPage(tab);
  const gaps = gapsIn(tab.traffic).filter((url) => !loading.some((it) => it.url === url));
  const exchanges = await tab.traffic.take();
  const delivered = new Set(exchanges.map(({ url }) => url));
  reading.missing = [...(reading.missing ?? []), ...gaps.filter((url) => !delivered.has(url))];
  const visit: PageVisit = {
    kind: 'page',
    reading,
    finalUrl,
    status: landing.status,
    exchanges,
    links,
  };
  if (
    exchanges.findLast((it) => it.isTopDocument && it.url === withoutFragment(finalUrl))?.gap ===
    'truncated'
  ) {
    return { kind: 'failed', ...BROKEN_BODY };
  }
  if (isLate || loading.length > 0) visit.unfinished = loading.map(({ url }) => url);
  return visit;
}
