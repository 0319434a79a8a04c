import { useEffect, useRef, useState } from 'preact/hooks';
import { entrySlices } from '../../../lib/library/entries';
import { hasEnded } from '../../../lib/run/status';
import type { Entry, Run } from '../../../lib/store/records';
import { db } from '../../database';
import { revisionOf } from '../use-runs';

/** While a run writes, reading its list may take only this share of the time. */
const SHARE_OF_TIME = 1 / 30;
const SHORTEST_REST_MS = 1000;

export interface Entries {
  entries: Entry[];
  isComplete: boolean;
  error?: string;
}

/**
 * A run's entries: growing slice by slice at first, and replaced whole after each change. A live
 * query would read them all again for every page that a crawl commits.
 */
export function useEntries(run: Run): Entries {
  const [state, setState] = useState<Entries>({ entries: [], isComplete: false });
  const [loadedRevision, setLoadedRevision] = useState<string>();
  const latest = useRef(run);
  latest.current = run;
  const restMs = useRef(0);
  const isStale = loadedRevision !== revisionOf(run);
  const isAtRest = hasEnded(run.status);

  useEffect(() => {
    if (!isStale) return;
    let isWanted = true;
    async function load(): Promise<void> {
      const revision = revisionOf(latest.current);
      const startedAt = performance.now();
      // By key, since a run may move an entry to another outcome between two slices.
      const entries = new Map<string, Entry>();
      for await (const slice of entrySlices(db, run.id)) {
        if (!isWanted) return;
        for (const entry of slice) entries.set(entry.key, entry);
        if (!loadedRevision) setState({ entries: [...entries.values()], isComplete: false });
      }
      restMs.current = Math.max(SHORTEST_REST_MS, (performance.now() - startedAt) / SHARE_OF_TIME);
      setState({ entries: [...entries.values()], isComplete: true });
      setLoadedRevision(revision);
    }
    const fail = (error: Error) => setState({ ...state, error: error.message });
    const timer = setTimeout(() => load().catch(fail), isAtRest ? 0 : restMs.current);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [isStale, isAtRest, loadedRevision]);

  return state;
}
