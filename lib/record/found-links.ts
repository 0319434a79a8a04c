import type { FoundLink } from '../crawl/link';
import { keepRecordedLinks } from '../crawl/recorded-links';
import type { Ledger } from '../store/ledger';

/** Keeps each link of the recorded pages once, for Go automatic. */
export class FoundLinks {
  private readonly seen = new Set<string>();

  constructor(private readonly ledger: Ledger) {}

  /** Lands with the ledger's next commit. */
  add(url: string, found: FoundLink[]): void {
    const links = found.filter((link) => {
      const id = JSON.stringify(link);
      return !this.seen.has(id) && this.seen.add(id);
    });
    if (links.length > 0)
      keepRecordedLinks(this.ledger, `${Date.now()}:${this.seen.size}`, { url, links });
  }
}
