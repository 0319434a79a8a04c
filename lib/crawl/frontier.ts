import type { Ledger } from '../store/ledger';
import type { Entry } from '../store/records';

/** A set's first key is slow to reach once many were deleted, so one iterator is kept going. */
class Level extends Set<string> {
  private readonly cursor = this.values();

  take(): string {
    const key = this.cursor.next().value as string;
    this.delete(key);
    return key;
  }
}

/** The order in which one site's queued entries are visited: by depth, then as they were found. */
export class Frontier {
  /** By depth. Keys whose entries have changed since are passed over when their turn comes. */
  private readonly levels: Level[] = [];
  private readonly claimed = new Map<string, number>();
  /** Sitemaps are still being read, and their entries are at depth 1. */
  isSurveying = false;

  constructor(
    private readonly ledger: Pick<Ledger, 'get' | 'ofSite'>,
    private readonly site: number,
  ) {
    this.reload();
  }

  /** At least as many as are waiting. */
  get size(): number {
    return this.levels.reduce((sum, level) => sum + level.size, 0);
  }

  reload(): void {
    for (const entry of this.ledger.ofSite(this.site)) this.offer(entry);
  }

  offer({ key, depth, outcome, site }: Entry): void {
    if (outcome !== 'queued' || site !== this.site || this.claimed.has(key)) return;
    this.levels[depth] ??= new Level();
    this.levels[depth].add(key);
  }

  /**
   * The next entry, unless a page in flight could still reveal a shorter path to it. That keeps
   * every depth exact however the visits overlap.
   */
  claim(): Entry | undefined {
    const deepest = Math.min(this.isSurveying ? 0 : Infinity, ...this.claimed.values()) + 1;
    for (let depth = 0; depth < this.levels.length && depth <= deepest; depth += 1) {
      const level = this.levels[depth];
      while (level?.size) {
        const key = level.take();
        const entry = this.ledger.get(key);
        if (entry?.outcome !== 'queued' || this.claimed.has(key)) continue;
        this.claimed.set(key, entry.depth);
        return entry;
      }
    }
    return undefined;
  }

  /** How many claimed entries may yet be captured. */
  undecided(): number {
    return [...this.claimed.keys()].filter((key) => this.ledger.get(key)?.outcome !== 'captured')
      .length;
  }

  /** For a page that may take long, and has given what links it has: others need not wait for it. */
  stepAside(key: string): void {
    if (this.claimed.has(key)) this.claimed.set(key, Number.POSITIVE_INFINITY);
  }

  /** Ends a claim. An entry that is still queued will come again. */
  release(key: string): void {
    this.claimed.delete(key);
    const entry = this.ledger.get(key);
    if (entry) this.offer(entry);
  }
}
