import { pageText } from '../../capture/compare/page-text';
import type { PageReading } from '../../capture/reading';
import { urlKey } from '../identity';
import { PATIENCE, type Series, seriesOf } from './kinds';
import { Novelty } from './novelty';

const MOST_SERIES = 2000;

/**
 * Finds series that breed by themselves and bring nothing: an empty calendar, filters in every
 * combination. A URL that a page with something to say has linked to is never cut.
 */
export class BarrenSeries {
  private readonly novelties = new Map<string, Novelty>();
  private readonly series = new Map<string, Series | undefined>();
  /** For each member of a series, the series whose pages alone have named it. */
  private readonly namedBy = new Map<string, Novelty | 'outside'>();

  /** The kind of the exhausted series that alone leads to the URL. */
  check(url: string): Series['kind'] | undefined {
    const novelty = this.namedBy.get(url);
    const kind = this.seriesOf(url)?.kind;
    return kind && typeof novelty === 'object' && novelty.barren >= PATIENCE[kind]
      ? kind
      : undefined;
  }

  observe(url: string, reading: PageReading): void {
    const own = this.seriesOf(url);
    const isKin = (link: string): boolean => {
      const other = this.seriesOf(link);
      return other?.kind === own?.kind && (own?.kind === 'dates' || other?.name === own?.name);
    };
    const members = reading.links.map((link) => link.url).filter((link) => this.seriesOf(link));
    const offspring = members.filter((it) => isKin(it) && this.namedBy.get(it) !== 'outside');
    const novelty = own && offspring.length > 0 ? this.noveltyOf(own) : undefined;
    if (novelty) {
      const shown = reading.snapshot.documents.flatMap(({ references }) => references);
      const urls = [...reading.links, ...shown.filter(({ kind }) => kind === 'resource')]
        // Links that merely carry this page's own parameters along are nothing new either.
        .filter((it) => !isKin(it.url) && !carriesAlong(it.url, url))
        .map((it) => urlKey(it.url));
      novelty.add(`${reading.title} ${pageText(reading.snapshot)}`, urls);
    }
    for (const link of members) {
      if (!novelty || novelty.barren === 0 || !isKin(link)) this.namedBy.set(link, 'outside');
      else if (!this.namedBy.has(link)) this.namedBy.set(link, novelty);
    }
  }

  private seriesOf(url: string): Series | undefined {
    if (!this.series.has(url)) this.series.set(url, seriesOf(url));
    return this.series.get(url);
  }

  private noveltyOf({ kind, name }: Series): Novelty {
    if (this.novelties.size >= MOST_SERIES) this.novelties.clear();
    const novelty = this.novelties.get(name) ?? new Novelty(kind);
    this.novelties.set(name, novelty);
    return novelty;
  }
}

function carriesAlong(link: string, pageUrl: string): boolean {
  const { pathname, search } = new URL(pageUrl);
  return link.includes(encodeURIComponent(pathname + search));
}
