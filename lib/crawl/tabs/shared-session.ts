import type { PageLink } from '../../browser/tab';
import type { ProbeOptions } from '../../page/probe/report';
import type { RunContext } from '../../run/activity';
import { readPrivate } from '../../store/run-queries';

const NAME = 'sessionStorage';

/** Carries a sign-in that lives in one tab's sessionStorage to the crawl's other tabs. */
export class SharedSession {
  private constructor(
    private readonly context: RunContext,
    /** Replaced, never changed, so that a tab can tell when its copy is stale. */
    public storage: ProbeOptions['sessionStorage'],
    /** From a file. The tabs share localStorage by themselves once one of them has filled it. */
    readonly seed: ProbeOptions['localStorage'],
  ) {}

  static async load(context: RunContext): Promise<SharedSession> {
    const { db, run } = context;
    return new SharedSession(
      context,
      await readPrivate(db, run.id, NAME),
      await readPrivate(db, run.id, 'localStorage'),
    );
  }

  async takeFrom(page: PageLink): Promise<void> {
    const found = await page.call('sessionItems', []).catch(() => undefined);
    if (!found || Object.keys(found.items).length === 0) return;
    this.storage = { ...this.storage, [found.origin]: found.items };
    this.context.keeper.ledger.putPrivate(NAME, this.storage);
  }
}
