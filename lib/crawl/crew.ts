import type { Exchange } from '../capture/exchange';
import type { Run } from '../store/records';
import type { FoundLink } from './link';
import type { Visitor } from './visit';

/** Workers on other machines, which make every request of a crawl that has them. */
export interface Crew {
  /** The most workers that there have been at once. */
  readonly breadth: number;
  /** Aborts, with a notice, when they cannot be reached and the run has to pause. */
  readonly lost: AbortSignal;
  /** A few of the other workers, and other ones each time. */
  othersThan(worker: string): string[];
  createVisitor(): Visitor;
  /** The final response to a GET. */
  fetch(url: string, signal: AbortSignal): Promise<Exchange | undefined>;
  /** What an origin's sitemaps list. */
  survey(origin: string, signal: AbortSignal): Promise<FoundLink[]>;
}

/** The most visits that a run may have under way. */
export function ceilingOf({ run, crew }: { run: Run; crew?: Crew }): number {
  return run.settings.concurrency * (crew?.breadth ?? 1);
}
