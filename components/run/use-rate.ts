import { useEffect, useRef, useState } from 'preact/hooks';
import type { Run } from '../../lib/store/records';

const SAMPLES = 10;

/** Pages a second over the last few seconds; undefined unless the run is running. */
export function useRate(run: Run): number | undefined {
  const captured = useRef(0);
  captured.current = run.counts.captured;
  const [rate, setRate] = useState<number>();
  const isRunning = run.status === 'running' && !run.manual;
  useEffect(() => {
    if (!isRunning) return undefined;
    const sample = () => ({ at: performance.now(), count: captured.current });
    let samples = [sample()];
    const timer = setInterval(() => {
      const last = sample();
      const [first = last] = samples;
      setRate(((last.count - first.count) * 1000) / (last.at - first.at));
      samples = [...samples, last].slice(-SAMPLES);
    }, 1000);
    return () => {
      clearInterval(timer);
      setRate(undefined);
    };
  }, [run.id, isRunning]);
  return rate;
}
