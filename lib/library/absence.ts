import type { SettingName } from '../settings/table';
import type { Entry, Run } from '../store/records';

export interface RunPages {
  run: Run;
  entries: Entry[];
}

/** What one run can say about a page that only the other captured. */
export type Absence = 'gone' | 'redirects' | 'unlinked' | 'unknown';

/** With other values here, a run may simply not have looked where the page is linked. */
const DISCOVERY_SETTINGS: SettingName[] = [
  'followLinks',
  'submitForms',
  'robotsSitemaps',
  'sitemap',
  'detectApis',
  'render',
  'explore',
];

function lookedEverywhere({ run, entries }: RunPages, other: Run): boolean {
  return (
    run.status === 'complete' &&
    !run.manual &&
    !other.manual &&
    run.settings.depth >= other.settings.depth &&
    DISCOVERY_SETTINGS.every((name) => run.settings[name] === other.settings[name]) &&
    !entries.some(
      ({ outcome, reason }) =>
        outcome === 'queued' ||
        reason === 'stopped' ||
        reason === 'site-skipped' ||
        reason === 'secret-discarded',
    )
  );
}

/**
 * Judges why `judge` did not capture a page of `source`. A page counts as absent only on evidence:
 * the server said so, or the page that linked to it was read whole and the link was not there.
 */
export function absenceIn(judge: RunPages, source: RunPages): (entry: Entry) => Absence {
  const judged = new Map(judge.entries.map((entry) => [entry.key, entry]));
  const sourceByUrl = new Map<string | undefined, Entry>();
  for (const entry of source.entries) {
    if (entry.outcome !== 'captured') continue;
    sourceByUrl.set(entry.url, entry).set(entry.finalUrl ?? entry.url, entry);
  }
  const isThorough = lookedEverywhere(judge, source.run);
  const readSitemap = judge.entries.some((entry) => entry.source === 'sitemap');

  const byAnswer = ({ status, reason }: Entry): Absence => {
    if (status === 404 || status === 410) return 'gone';
    return reason === 'redirected' ? 'redirects' : 'unknown';
  };

  /** Follows the links back to the nearest page that `judge` knows. */
  const byLinks = (entry: Entry): Absence => {
    const seen = new Set<Entry>();
    for (let page = entry; !seen.has(page); ) {
      seen.add(page);
      if (page.source === 'sitemap') return readSitemap ? 'unlinked' : 'unknown';
      const referrer = sourceByUrl.get(page.foundOn);
      if (!referrer) break;
      const known = judged.get(referrer.key);
      if (known) {
        const wasRead = known.outcome === 'captured' && !known.reason;
        return wasRead || byAnswer(known) === 'gone' ? 'unlinked' : 'unknown';
      }
      page = referrer;
    }
    return 'unknown';
  };

  return (entry) => {
    const known = judged.get(entry.key);
    if (known) return byAnswer(known);
    return isThorough ? byLinks(entry) : 'unknown';
  };
}
