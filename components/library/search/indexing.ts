import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import type { Progress } from '../../../lib/library/jobs';
import { hasEnded } from '../../../lib/run/status';
import { inWorker } from '../in-worker';
import { route } from '../route';
import { revisionOf, useRuns } from '../use-runs';

interface IndexState {
  isWorking: boolean;
  /** Known once the indexer has found pages to add. */
  progress?: Progress;
  error?: string;
}

export const indexState = signal<IndexState>({ isWorking: true });

/** Lets the first screen read what it needs before the indexer competes for the store. */
const IDLE_DELAY_MS = 1500;

/**
 * Keeps the index up to date while no run is capturing. During a run it catches up only when the
 * user opens the search, so that the run has the machine to itself.
 */
export function useIndexing(): void {
  const runs = useRuns();
  const isSearching = route.value.path[0] === 'search';
  const resting = runs?.filter(({ status }) => hasEnded(status) || status === 'paused');
  const isWanted = !!runs && (isSearching || resting?.length === runs.length);
  const revision = resting?.map(revisionOf).join();

  useEffect(() => {
    if (!isWanted) return;
    const controller = new AbortController();
    const update = async () => {
      const report = (progress: Progress) => {
        indexState.value = { isWorking: true, progress };
      };
      try {
        await inWorker('index', undefined, report, controller.signal);
        indexState.value = { isWorking: false };
      } catch (error) {
        if (controller.signal.aborted) return;
        indexState.value = { isWorking: false, error: (error as Error).message };
      }
    };
    indexState.value = { isWorking: true };
    const timer = setTimeout(update, isSearching ? 0 : IDLE_DELAY_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [isWanted, isSearching, revision]);
}
