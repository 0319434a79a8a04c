import type { CrawlTab } from '../../browser/tab';
import type { RunContext } from '../../run/activity';
import { Habits } from '../tabs/habits';
import type { PageVisit, Visit, Visitor } from '../visit';
import { Exploration } from './exploration';
import { SharedControls } from './shared-controls';

/** Explores the pages of one site. */
export class Explorer {
  private readonly shared = new SharedControls();
  private readonly habits = new Habits();

  constructor(
    private readonly context: RunContext,
    private readonly signal: AbortSignal,
  ) {}

  /** Adds states and links to the visit. Whatever goes wrong meanwhile, the page itself is kept. */
  async explore(
    visitor: Visitor,
    visit: PageVisit,
    visitAgain: () => Promise<Visit>,
  ): Promise<void> {
    const { context, shared, habits, signal } = this;
    const { settings } = context.run;
    const { tab } = visitor;
    if (!tab || visit.reading.asksForSignIn) return;

    const warn = (text: string): void => context.log('warning', `${text} on ${visit.reading.url}`);
    const reload = async (): Promise<CrawlTab> => {
      const again = await visitAgain();
      if (again.kind === 'page' && again.finalUrl === visit.finalUrl && visitor.tab)
        return visitor.tab;
      throw new Error('it did not load again');
    };
    try {
      const exploration = new Exploration(tab, visit, {
        settings,
        shared,
        habits,
        signal,
        reload,
        warn,
      });
      await exploration.perform();
      // Its forms are still to be offered to the user.
      if (exploration.clicks > 0 && settings.formPrompt === 'all') await reload();
    } catch (error) {
      await visitor.close();
      signal.throwIfAborted();
      context.log('warning', `Stopped exploring ${visit.reading.url}: ${(error as Error).message}`);
    }
  }
}
