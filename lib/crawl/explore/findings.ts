import { pageText } from '../../capture/compare/page-text';
import { tokensOf } from '../../capture/compare/tokens';
import { Versions } from '../../capture/compare/versions';
import type { PageReading } from '../../capture/reading';
import type { Settings } from '../../settings/table';
import { urlKey } from '../identity';
import type { FoundLink } from '../link';
import type { PageVisit } from '../visit';
import type { Sight } from './held-page';

/** Adds what clicks bring to light to a page's visit: states, links and responses. */
export class Findings {
  private readonly versions: Versions;
  private readonly links = new Set<string>();
  private readonly wordings = new Set<string>();
  /** The lines of text and the links that the page showed before the latest click. */
  private shown = new Set<string>();
  isAtLimit = false;

  constructor(
    private readonly visit: PageVisit,
    settings: Settings,
  ) {
    this.versions = new Versions(settings);
    this.versions.add(tokensOf(visit.reading.snapshot));
    for (const link of visit.reading.links) this.links.add(JSON.stringify(link));
    this.show(visit.reading);
  }

  addLinks(links: FoundLink[]): void {
    for (const link of links) {
      const text = JSON.stringify(link);
      if (!this.links.has(text)) this.visit.links.push(link);
      this.links.add(text);
    }
  }

  isElsewhere({ url }: PageReading): boolean {
    return urlKey(url) !== urlKey(this.visit.reading.url);
  }

  /** Returns what the page shows now that it did not show before. */
  show(reading: PageReading): { added: string[]; isNewWording: boolean } {
    const text = pageText(reading.snapshot);
    const before = this.shown;
    this.shown = new Set([...text.split('\n'), ...reading.links.map(({ url }) => url)]);
    const wording = text.replace(/\d+/g, '0');
    const isNewWording = !this.wordings.has(wording);
    this.wordings.add(wording);
    return { added: [...this.shown].filter((line) => !before.has(line)), isNewWording };
  }

  /** Keeps the state if it is a new one. Returns what the click added to the page. */
  addState({ reading, isRestless }: Sight): string[] {
    const { visit, versions } = this;
    const { added, isNewWording } = this.show(reading);
    this.addLinks(reading.links);
    const tokens = tokensOf(reading.snapshot);
    // Where a clock ticks, other digits alone are not the click's doing.
    const judgement = versions.judge(tokens, isRestless && !isNewWording ? 'page' : 'user');
    if (judgement.keep) {
      versions.add(tokens);
      const state = {
        reading,
        status: visit.status,
        exchanges: [],
        difference: judgement.difference,
      };
      visit.states = [...(visit.states ?? []), state];
    } else if (judgement.why === 'limit') this.isAtLimit = true;
    return added;
  }
}
