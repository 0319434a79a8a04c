import type { PageReading } from '../capture/reading';
import { compilePatterns } from './patterns';
import type { Verdict } from './reasons';
import { BarrenSeries } from './series/barren-series';
import { Echoes, repeatsItself } from './series/echoes';

const BARREN = {
  dates: 'a calendar with nothing more in it',
  numbers: 'numbered pages with nothing new in them',
  filters: 'combinations of parameters that show nothing new',
} as const;

/** Tells an endless series of pages from a long one, by what its pages turn out to hold. */
export class Traps {
  private readonly echoes = new Echoes();
  private readonly barren = new BarrenSeries();
  private readonly allowed: (url: string) => string | undefined;

  constructor(allow: string[] = []) {
    this.allowed = compilePatterns(allow);
  }

  /** Ask when the URL's turn has come: the pages captured until then decide. */
  check(url: string): Verdict | undefined {
    const kind = this.barren.check(url);
    const isEcho = repeatsItself(url) || this.echoes.check(url);
    const detail = isEcho ? 'a path that keeps repeating itself' : kind && BARREN[kind];
    return detail && !this.allowed(url) ? { reason: 'trap', detail } : undefined;
  }

  observe(url: string, reading: PageReading): void {
    this.echoes.observe(url, reading);
    this.barren.observe(url, reading);
  }
}
