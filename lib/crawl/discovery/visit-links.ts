import type { Exchange } from '../../capture/exchange';
import type { Settings } from '../../settings/table';
import type { FoundLink } from '../link';
import type { FileVisit, PageVisit } from '../visit';
import { fileLinks, headerLinks, stylesheetLinks } from './response-links';

type DiscoverySettings = Pick<Settings, 'followLinks' | 'submitForms'>;

function isWanted({ source }: FoundLink, settings: DiscoverySettings): boolean {
  if (source === 'form') return settings.submitForms !== 'off';
  return source === 'explore' || settings.followLinks;
}

function linksOfResources(exchanges: Exchange[]): FoundLink[] {
  const loaded = new Set(exchanges.filter((it) => it.mimeType !== 'text/html').map((it) => it.url));
  return exchanges
    .flatMap((exchange) => {
      if (exchange.status !== 200) return [];
      if (exchange.kind === 'stylesheet') return stylesheetLinks(exchange);
      return exchange.mimeType === 'image/svg+xml' ? fileLinks(exchange) : [];
    })
    .filter(({ url }) => !loaded.has(url));
}

/** Every URL that a visit brought to light, from the sources that are switched on. */
export function linksOfVisit(
  visit: PageVisit | FileVisit,
  settings: DiscoverySettings,
): FoundLink[] {
  if (visit.remote) return visit.remote.links;
  const links = [...(visit.kind === 'page' ? visit.reading.links : []), ...visit.links];
  if (!settings.followLinks) return links.filter((link) => isWanted(link, settings));
  const documents = visit.exchanges.filter(
    ({ kind, status }) => kind === 'document' && status < 300,
  );
  return [
    ...links,
    ...documents.flatMap(headerLinks),
    ...(visit.kind === 'file' ? fileLinks(visit.file) : linksOfResources(visit.exchanges)),
  ].filter((link) => isWanted(link, settings));
}
