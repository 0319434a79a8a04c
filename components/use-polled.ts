import { useEffect, useState } from 'preact/hooks';

/**
 * The latest answer to something that only the background knows. One question is out at a time, and
 * none while the page is hidden or `ask` is undefined. A failed one is simply asked again.
 */
export function usePolled<Value>(
  ask: (() => Promise<Value>) | undefined,
  pauseMs: number,
  inputs: unknown[],
): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    let stopped = false;
    async function poll(): Promise<void> {
      if (stopped || !ask) return;
      const answer = document.hidden ? undefined : await ask().catch(() => undefined);
      if (!stopped && answer !== undefined) setValue(answer);
      setTimeout(poll, pauseMs);
    }
    void poll();
    return () => {
      stopped = true;
    };
  }, [!ask, ...inputs]);
  return value;
}
