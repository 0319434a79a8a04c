import type { Settings } from '../../settings/table';
import { judgeLink } from '../guard/guard';
import { normalizeUrl } from '../identity';
import { LIMITS } from '../limits';
import type { FoundLink } from '../link';
import { type Get, readRobots } from './robots';
import { parseSitemap } from './sitemap';

const AT_ONCE = 4;

/** The pages that a site's sitemaps list. A sitemap that is past a limit is listed as skipped. */
export async function surveySite(
  origin: string,
  settings: Pick<Settings, 'sitemap' | 'robotsSitemaps'>,
  get: Get,
): Promise<FoundLink[]> {
  const links = new Map<string, FoundLink>();
  const known = new Set<string>();
  const waiting: string[] = [];
  const refuse = (url: string, detail: string): void => {
    links.set(url, { url, source: 'sitemap', verdict: { reason: 'too-large', detail } });
  };
  const enqueue = (written: string, base: string): void => {
    const url = normalizeUrl(written, base);
    if (!url || known.has(url) || judgeLink({ url, source: 'sitemap' })) return;
    known.add(url);
    if (known.size <= LIMITS.sitemaps) waiting.push(url);
    else if (known.size === LIMITS.sitemaps + 1)
      refuse(url, `more than ${LIMITS.sitemaps} sitemaps`);
  };
  const read = async (url: string): Promise<void> => {
    if (links.size >= LIMITS.sitemapUrls)
      return refuse(url, `more than ${LIMITS.sitemapUrls} URLs`);
    const response = await get(url);
    if (response?.status !== 200) return;
    const sitemap = response.body ? await parseSitemap(response.body) : 'too-large';
    if (sitemap === 'too-large') return refuse(url, 'a sitemap, unpacked');
    for (const nested of sitemap.sitemaps) enqueue(nested, response.url);
    for (const written of sitemap.pages) {
      const page = written && normalizeUrl(written, response.url);
      if (page) links.set(page, { url: page, source: 'sitemap' });
    }
  };

  if (settings.sitemap) enqueue('/sitemap.xml', origin);
  const named = settings.robotsSitemaps ? (await readRobots(origin, get)).sitemaps : [];
  for (const url of named) enqueue(url, origin);
  while (waiting.length > 0) await Promise.all(waiting.splice(0, AT_ONCE).map(read));
  return [...links.values()];
}
