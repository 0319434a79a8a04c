import { useEffect, useMemo, useState } from 'preact/hooks';
import { watchQuery } from '../lib/store/watch';

interface Result<Value> {
  of: unknown;
  value?: Value;
  error?: unknown;
}

/**
 * The current result of a store query: undefined until the first for these `inputs` arrives, or
 * with `keepStale` the result for the inputs before. A failure goes to the error boundary.
 */
export function useLive<Value>(
  query: () => Value | PromiseLike<Value>,
  inputs: unknown[],
  { keepStale = false } = {},
): Value | undefined {
  const [result, setResult] = useState<Result<Value>>();
  const current = useMemo(() => ({ query }), inputs);
  useEffect(
    () =>
      watchQuery(
        current.query,
        (value) => setResult({ of: current, value }),
        (error) => setResult({ of: current, error }),
      ),
    [current],
  );
  if (result?.of !== current) return keepStale ? result?.value : undefined;
  if (result.error) throw result.error;
  return result.value;
}
