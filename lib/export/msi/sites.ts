import type { Capture, Entry, StoredResponse } from '../../store/records';
import { sitesOf as storedSitesOf } from '../../store/run-queries';
import type { ExportContext } from '../format';
import { entriesOf, responsesOf, type StoredRows } from '../stored-rows';

/** All that a listing of files reads of a response's headers. The rest are too bulky to hold. */
const LISTING_HEADERS = /^(content-type|content-disposition|location)$/i;

/** One site of an export, with what it takes to list its files. */
export interface SiteExport {
  host: string;
  context: ExportContext;
  rows?: StoredRows;
}

function hostOf(url: string | undefined): string {
  return url && URL.canParse(url) ? new URL(url).host : 'site';
}

async function heldResponses({ db, run, signal }: ExportContext): Promise<StoredResponse[]> {
  const responses: StoredResponse[] = [];
  for await (const response of responsesOf(db, run.id)) {
    signal.throwIfAborted();
    // A malformed record is kept as it is, for the listing to report.
    const headers = response.headers?.filter?.((header) => LISTING_HEADERS.test(header?.[0]));
    responses.push({ ...response, headers, requestHeaders: [] });
  }
  return responses;
}

/** The sites of which the export holds something. The store is read once, however many they are. */
export async function sitesOf(context: ExportContext): Promise<SiteExport[]> {
  const { db, run, captures, isWholeRun } = context;
  const stored = await storedSitesOf(db, run.id).toArray();
  const hostOfSite = (site: number) => hostOf(stored[site]?.startUrls[0] ?? run.urls[0]);
  if (stored.length < 2) return [{ host: hostOfSite(0), context }];

  const sites = stored.map(() => ({ entries: [] as Entry[], captures: [] as Capture[] }));
  const siteOfKey = new Map<string, number>();
  for await (const entry of entriesOf(context)) {
    sites[entry.site]?.entries.push(entry);
    siteOfKey.set(entry.key, entry.site);
  }
  for (const capture of captures) sites[siteOfKey.get(capture.key) ?? 0]?.captures.push(capture);
  // Every site gets all responses: one that several sites load is stored once, with the first.
  const responses = await heldResponses(context);

  return sites.flatMap(({ entries, captures }, site) => {
    const host = hostOfSite(site);
    if (captures.length === 0) {
      if (isWholeRun) context.problem(`Nothing of ${host} was captured, so it has no package.`);
      return [];
    }
    const rows: StoredRows = {
      responses: () => responses,
      entries: () => entries,
      listsUncaptured: isWholeRun,
    };
    return [{ host, rows, context: { ...context, captures, isWholeRun: false } }];
  });
}
