import { getDomain } from 'tldts';
import type { Settings } from '../settings/table';
import type { Site } from '../store/records';
import { decodeComponent } from './parameters';
import type { Verdict } from './reasons';

type ScopeSettings = Pick<Settings, 'includeDomain' | 'subdomains' | 'stayInDirectory'>;

export interface Scope {
  /** Why the URL is no page of this site, or nothing when it is one. */
  check(url: string): Verdict | undefined;
  /** The URL's host belongs to the site, whatever its folder. */
  hasHost(url: string): boolean;
}

function withoutWww(hostname: string): string {
  return hostname.replace(/^www\./, '');
}

function isUnder(hostname: string, domain: string): boolean {
  return hostname === domain || hostname.endsWith(`.${domain}`);
}

/** Nothing for an IP address, which has no sub-domains. */
function mainDomain({ hostname }: URL): string | undefined {
  if (/^[\d.]+$|^\[/.test(hostname)) return undefined;
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** Case is ignored because IIS, the home of virtual directories, ignores it. */
function pathOf({ pathname }: URL): string {
  return decodeComponent(pathname.replace(/;[^/]*/g, '')).toLowerCase();
}

/** `/app`, `/app/` and `/app/index.html` all stand for the folder `/app/`. */
function folderOf(url: URL): string {
  const path = pathOf(url).replace(/[^/]*\.[a-z][a-z\d]{0,5}$/, '');
  return path.endsWith('/') ? path : `${path}/`;
}

function matcherFor(domain: string, subdomains: boolean): (url: URL) => boolean {
  const address = domain.replace(/^\w+:\/\//, '');
  const bare = address.replace(/^\*?\./, '');
  const { hostname } = new URL(`http://${bare}`);
  const port = /^[^/]*:(\d+)(?:\/|$)/.exec(bare)?.[1];
  const isWide = subdomains || bare !== address;
  return (url) =>
    (!port || port === (url.port || (url.protocol === 'https:' ? '443' : '80'))) &&
    (withoutWww(url.hostname) === withoutWww(hostname) ||
      (isWide && isUnder(url.hostname, hostname)));
}

/** Start URLs that share a scope, in the order of the list. */
export function groupSites(urls: string[], settings: ScopeSettings): Site[] {
  const sites = new Map<string, Site>();
  for (const url of new Set(urls)) {
    const parsed = new URL(url);
    const host = (settings.subdomains && mainDomain(parsed)) || parsed.host;
    const key = settings.stayInDirectory ? host + folderOf(parsed) : host;
    const site = sites.get(key) ?? { startUrls: [], aliases: [] };
    site.startUrls.push(url);
    sites.set(key, site);
  }
  return [...sites.values()];
}

export function createScope(site: Site, settings: ScopeSettings): Scope {
  const starts = site.startUrls.map((url) => new URL(url));
  const homes = [...starts, ...site.aliases.map((url) => new URL(url))];
  const hosts = new Set(homes.map(({ host }) => host));
  const folders = [...new Set(starts.map(folderOf))];
  const domains = settings.subdomains ? [...new Set(homes.map(mainDomain))] : [];
  const included = settings.includeDomain.map((it) => matcherFor(it, settings.subdomains));

  const hasHost = (url: URL): boolean =>
    hosts.has(url.host) ||
    domains.some((domain) => domain && isUnder(url.hostname, domain)) ||
    included.some((matches) => matches(url));

  return {
    hasHost: (url) => URL.canParse(url) && hasHost(new URL(url)),
    check(url) {
      const parsed = new URL(url);
      if (!hasHost(parsed)) return { reason: 'out-of-scope', detail: parsed.host };
      if (!settings.stayInDirectory || !hosts.has(parsed.host)) return undefined;
      const path = `${pathOf(parsed)}/`;
      if (folders.some((folder) => path.startsWith(folder))) return undefined;
      return { reason: 'outside-directory', detail: folders[0] };
    },
  };
}

/** The redirect only moved to https, or to or from the www name. */
export function isTwin(startUrl: string, finalUrl: string): boolean {
  const [start, final] = [new URL(startUrl), new URL(finalUrl)];
  const isUpgrade = start.protocol === 'http:' && final.protocol === 'https:';
  return (
    withoutWww(start.hostname) === withoutWww(final.hostname) &&
    (isUpgrade || start.port === final.port)
  );
}
