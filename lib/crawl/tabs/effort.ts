import type { Exchange } from '../../capture/exchange';
import type { Effort } from '../throttle';
import type { Visit } from '../visit';

/** The time in which at least one request waited for its answer to begin. */
export function timeWaited(exchanges: Pick<Exchange, 'startedAt' | 'waitedMs'>[]): number {
  let total = 0;
  let countedUntil = 0;
  for (const { startedAt, waitedMs = 0 } of exchanges.toSorted(
    (a, b) => a.startedAt - b.startedAt,
  )) {
    total += Math.max(0, startedAt + waitedMs - Math.max(startedAt, countedUntil));
    countedUntil = Math.max(countedUntil, startedAt + waitedMs);
  }
  return total;
}

/** A visit that brought nothing is taken to have only waited, which errs towards more tabs. */
export function effortOf(visit: Visit, elapsedMs: number, pausedMs: number): Effort {
  const idleMs = 'exchanges' in visit ? pausedMs + timeWaited(visit.exchanges) : elapsedMs;
  return { elapsedMs, idleMs, cores: navigator.hardwareConcurrency };
}
