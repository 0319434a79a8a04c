import { useMemo, useState } from 'preact/hooks';
import type { Entry } from '../../../lib/store/records';

export interface Selection {
  /** Only what the list shows: an action never reaches a page that a filter has hidden. */
  entries: Entry[];
  has(entry: Entry): boolean;
  set(entries: Entry[], isChosen: boolean): void;
}

export function useSelection(shown: Entry[]): Selection {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  return useMemo(
    () => ({
      entries: keys.size ? shown.filter((entry) => keys.has(entry.key)) : [],
      has: (entry) => keys.has(entry.key),
      set(entries, isChosen) {
        const changed = new Set(entries.map((entry) => entry.key));
        setKeys(isChosen ? keys.union(changed) : keys.difference(changed));
      },
    }),
    [shown, keys],
  );
}
