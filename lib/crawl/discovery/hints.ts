import type { RunContext } from '../../run/activity';
import { isCommandControl } from '../explore/control-guard';
import type { PageVisit, Visitor } from '../visit';
import { orAbort } from '../wait';

const FEW_PAGES = 10;
const MANY_CONTROLS = 3;
const RESPONSE_MS = 2000;

/** Notices when a site has more to show than the run's settings can reach. */
export class Hints {
  private pages = 0;
  private shells = 0;
  private readonly controls = new Set<string>();

  constructor(
    private readonly context: RunContext,
    private readonly waiting: () => number,
  ) {}

  /** Call once the page's links are queued, while the visitor still shows it. */
  async observe({ reading }: PageVisit, { tab }: Visitor): Promise<void> {
    this.pages += 1;
    if (reading.needsRendering) this.shells += 1;
    if (!tab || this.context.run.settings.explore || this.pages + this.waiting() > FEW_PAGES)
      return;
    const listing = orAbort(tab.callControls('list', []), AbortSignal.timeout(RESPONSE_MS));
    for (const control of await listing.catch(() => [])) {
      if (!isCommandControl(control)) this.controls.add(control.signature);
    }
  }

  async conclude(host: string): Promise<void> {
    const { pages, shells, controls, context } = this;
    if (shells > 0 && shells * 3 >= pages) {
      const text = `${host} seems to need rendering: its pages are built by scripts. Turn on Render pages (--render).`;
      await context.notify({ kind: 'hint', text });
    }
    if (pages <= FEW_PAGES && controls.size >= Math.max(MANY_CONTROLS, pages)) {
      const text = `${host} has few links but ${controls.size} controls that run scripts. Turn on Explore (--explore) to click them.`;
      await context.notify({ kind: 'hint', text });
    }
  }
}
