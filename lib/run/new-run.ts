import { redactUrl } from '../capture/redact/url';
import { withoutAccount } from '../crawl/connection/accounts';
import { parseStartUrl } from '../crawl/identity';
import { groupSites } from '../crawl/scope';
import { InputError } from '../protocol/input-error';
import type { StartRequest } from '../protocol/messages';
import { parseSettings } from '../settings/parse';
import type { Database } from '../store/database';
import { noCounts } from '../store/ledger';
import type { Run, Site, StartUrl } from '../store/records';

export type Versions = Pick<Run, 'draglineVersion' | 'browserVersion'>;

const LISTED_URLS = 200;

/** The first start URL at each origin, which is all that the site's scope depends on. */
function homesOf({ startUrls }: Site): string[] {
  const homes = new Map<string, string>();
  for (const url of startUrls) {
    const { origin } = new URL(url);
    if (!homes.has(origin)) homes.set(origin, url);
  }
  return [...homes.values()];
}

function listed(given: string): StartUrl {
  const url = redactUrl(given);
  return url === withoutAccount(given) ? { url } : { url, isRedacted: true };
}

/** Sorts by time, and is short enough to type. */
function newRunId(now: Date): string {
  const time = now
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-');
  return `${time}-${crypto.randomUUID().slice(0, 4)}`;
}

/** Checks a request and stores it as a waiting run. What may be secret goes to the private store. */
export async function createRun(
  db: Database,
  request: StartRequest,
  versions: Versions,
): Promise<Run> {
  const settings = parseSettings(request.settings);
  const urls = [...new Set(request.urls.map(parseStartUrl))];
  const [first] = urls;
  if (!first) throw new InputError('Add at least one URL.');
  const sites = groupSites(urls, settings);
  const now = new Date();
  const run: Run = {
    id: newRunId(now),
    workflowId: request.workflowId,
    name: request.name || new URL(first).host,
    urls: urls.slice(0, LISTED_URLS).map(redactUrl),
    ...(urls.length > LISTED_URLS && { urlCount: urls.length }),
    manual: request.manual ?? false,
    settings,
    formats: request.formats ?? [],
    folder: request.folder ?? '',
    upload: request.upload,
    fleet: request.fleet,
    status: 'waiting',
    unattended: request.unattended ?? false,
    siteCount: sites.length,
    site: 0,
    counts: noCounts(),
    notices: [],
    createdAt: now.getTime(),
    ...versions,
  };
  const { tabId, proxyPassword, localStorage } = request;
  const startUrls = sites.map((site) => site.startUrls);
  const list = { runId: run.id, urls: startUrls.map((ofSite) => ofSite.map(listed)) };
  const storedSites = sites.map((site, index) => ({
    ...site,
    runId: run.id,
    index,
    startUrls: homesOf(site).map(redactUrl),
  }));
  const privateValues = Object.entries({ startUrls, tabId, proxyPassword, localStorage })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ({ owner: run.id, name, value }));
  await db.transaction('rw', db.runs, db.startLists, db.sites, db.privateValues, () =>
    Promise.all([
      db.runs.add(run),
      db.startLists.add(list),
      db.sites.bulkAdd(storedSites),
      db.privateValues.bulkAdd(privateValues),
    ]),
  );
  return run;
}
