import type { Database } from '../store/database';
import type { Run, StartUrl } from '../store/records';
import { readPrivate } from '../store/run-queries';

/** Each site's start URLs as they were given. Once the run has ended, only the redacted are left. */
export async function startUrlsOf(db: Database, runId: string): Promise<StartUrl[][]> {
  const given = await readPrivate<string[][]>(db, runId, 'startUrls');
  if (given) return given.map((urls) => urls.map((url) => ({ url })));
  return (await db.startLists.get(runId))?.urls ?? [];
}

/** What to show the user of the run's current site. A stand-in is never sent as a token. */
export async function openingUrl(db: Database, run: Run): Promise<string | undefined> {
  const first = (await startUrlsOf(db, run.id))[run.site]?.[0];
  return first?.isRedacted ? new URL('/', first.url).href : first?.url;
}
