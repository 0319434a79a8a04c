import { compilePatterns } from '../crawl/patterns';
import { createScope, isTwin, type Scope } from '../crawl/scope';
import type { RunContext } from '../run/activity';
import type { Run, Site } from '../store/records';

/** What is recorded of the run's current site, as the settings stand now. */
export class SiteScope {
  private rules?: { run: Run; scope: Scope; excludedBy: (url: string) => string | undefined };

  constructor(private readonly context: RunContext) {}

  hasHost(url: string): boolean {
    if (!/^https?:/.test(url)) return false;
    if (this.current().scope.hasHost(url)) return true;
    // Another port may be another application, so that takes a redirect.
    const { port } = new URL(url);
    const starts = this.site.startUrls.filter((start) => new URL(start).port === port);
    return this.adoptTwin(starts, url);
  }

  noteRedirect(from: string, to: string): void {
    if (this.hasHost(to) || !this.hasHost(from)) return;
    this.adoptTwin(
      this.site.startUrls.filter((start) => isTwin(start, from)),
      to,
    );
  }

  covers(url: string): boolean {
    if (!this.hasHost(url)) return false;
    const { scope, excludedBy } = this.current();
    return !scope.check(url) && excludedBy(url) === undefined;
  }

  private get site(): Site {
    const { sites, run } = this.context;
    return sites[run.site] ?? { startUrls: [], aliases: [] };
  }

  private current() {
    const { run } = this.context;
    if (this.rules?.run !== run) {
      const scope = createScope(this.site, run.settings);
      this.rules = { run, scope, excludedBy: compilePatterns(run.settings.exclude) };
    }
    return this.rules;
  }

  /** A site that moves to https or to its www name is still the same site. */
  private adoptTwin(starts: string[], url: string): boolean {
    const { site, context } = this;
    if (!starts.some((start) => isTwin(start, url))) return false;
    const aliases = [...site.aliases, `${new URL(url).origin}/`];
    void context.updateSite(context.run.site, { aliases });
    this.rules = undefined;
    return true;
  }
}
