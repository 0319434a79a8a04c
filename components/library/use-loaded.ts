import { useLayoutEffect, useMemo, useState } from 'preact/hooks';

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Loads once for each set of `inputs`. Both fields are empty meanwhile; a late answer is dropped. */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Loaded<Value> {
  const [result, setResult] = useState<Loaded<Value> & { of: unknown }>();
  const current = useMemo(() => ({ load }), inputs);
  // A plain effect would wait for the next frame, and one load often leads to another.
  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: Loaded<Value>) => {
      if (!controller.signal.aborted) setResult({ of: current, ...outcome });
    };
    current.load(controller.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error: (error as Error).message }),
    );
    return () => controller.abort();
  }, [current]);
  return result?.of === current ? result : {};
}

/** An address for the blob that `load` gives, for as long as the view is there. */
export function useBlobUrl(load: () => Promise<Blob>, inputs: unknown[]): Loaded<string> {
  return useLoaded(async (signal) => {
    const blob = await load();
    signal.throwIfAborted();
    const url = URL.createObjectURL(blob);
    signal.addEventListener('abort', () => URL.revokeObjectURL(url));
    return url;
  }, inputs);
}
