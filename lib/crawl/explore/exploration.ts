import type { CrawlTab } from '../../browser/tab';
import type { Control } from '../../page/controls/control';
import type { Settings } from '../../settings/table';
import { LIMITS } from '../limits';
import type { Habits } from '../tabs/habits';
import type { PageVisit } from '../visit';
import { isCommandControl } from './control-guard';
import { Findings } from './findings';
import { HeldPage } from './held-page';
import { RequestJudge } from './request-judge';
import type { SharedControls } from './shared-controls';

/** After this many controls of one make have done nothing, the rest of them are left. */
const MOST_IDLE_OF_A_SHAPE = 8;

export interface ExplorationServices {
  settings: Settings;
  shared: SharedControls;
  habits: Habits;
  signal: AbortSignal;
  /** Loads the page afresh, and gives the tab that shows it. */
  reload(): Promise<CrawlTab>;
  warn(text: string): void;
}

/** A control, and those that were clicked to bring it into view. */
interface Step {
  control: Control;
  path: Control[];
}

/** Clicks through one page, depth first, and adds what it finds to the page's visit. */
export class Exploration {
  private readonly judge: RequestJudge;
  private readonly findings: Findings;
  private readonly steps: Step[] = [];
  private readonly known = new Set<string>();
  private readonly idle = new Map<string, number>();
  private page: HeldPage;
  /** A click has taken the page to another route, or has altered its content. */
  private isSpent = false;
  clicks = 0;

  constructor(
    tab: CrawlTab,
    private readonly visit: PageVisit,
    private readonly services: ExplorationServices,
  ) {
    this.judge = new RequestJudge(services.settings);
    this.findings = new Findings(visit, services.settings);
    this.page = this.hold(tab);
  }

  /** After a rejection the tab may still be blocked, and is not to be used again. */
  async perform(): Promise<void> {
    const { services } = this;
    const endsAt = Date.now() + LIMITS.exploringSeconds * 1000;
    try {
      await this.plan([]);
      for (let step = this.steps.pop(); step; step = this.steps.pop()) {
        if (this.clicks >= LIMITS.clicks || Date.now() > endsAt) {
          services.warn(
            `Reached the limit for exploring, with ${this.steps.length + 1} controls left`,
          );
          break;
        }
        await this.attempt(step);
      }
      if (this.findings.isAtLimit) services.warn('Reached the most versions of a URL');
    } finally {
      this.findings.addLinks(this.judge.links);
      await this.page.leave();
    }
  }

  private hold(tab: CrawlTab): HeldPage {
    return new HeldPage(tab, this.judge, this.services.habits, this.services.signal);
  }

  /** Queues the controls that have come into view. */
  private async plan(path: Control[]): Promise<Control[]> {
    if (path.length >= LIMITS.clicksDeep) return [];
    const fresh = (await this.page.controls()).filter((it) => !this.known.has(it.signature));
    for (const control of fresh.toReversed()) {
      this.known.add(control.signature);
      this.steps.push({ control, path });
    }
    return fresh;
  }

  private async attempt(step: Step): Promise<void> {
    const { control } = step;
    const idle = this.idle.get(control.shape) ?? 0;
    if (idle >= MOST_IDLE_OF_A_SHAPE) return;
    const report = await this.services.shared.claim(control);
    if (!report) return;
    // Unlike any other effect, so that a trial which came to nothing dismisses no control.
    let effect: string = crypto.randomUUID();
    try {
      if (isCommandControl(control) && !control.label.split('\n').some(this.judge.allows)) {
        const name = control.label.split('\n')[0] || control.code;
        this.services.warn(`Did not click "${name}", which looks like a command,`);
        effect = '';
      } else if (await this.reach(step)) {
        effect = await this.observe(step);
        this.idle.set(control.shape, effect ? 0 : idle + 1);
      }
    } finally {
      report(effect);
    }
  }

  private async click(control: Control): Promise<boolean> {
    const isClicked = await this.page.click(control);
    if (isClicked) this.clicks += 1;
    return isClicked;
  }

  /** Clicks the control as the page stands, or after reopening its menu, or after a reload. */
  private async reach({ control, path }: Step): Promise<boolean> {
    const byPath = async (): Promise<boolean> => {
      for (const opener of path) await this.click(opener);
      return this.click(control);
    };
    if (!this.isSpent && ((await this.click(control)) || (path.length > 0 && (await byPath())))) {
      return true;
    }
    await this.page.leave();
    this.page = this.hold(await this.services.reload());
    this.findings.show(this.visit.reading);
    this.isSpent = false;
    this.clicks += 1;
    return byPath();
  }

  /** Takes in what the click did, and returns that as a text to compare with other pages'. */
  private async observe({ control, path }: Step): Promise<string> {
    const { findings, judge } = this;
    if (this.page.hasEdited) {
      this.services.shared.noteEdit(control);
      this.isSpent = true;
      return '';
    }
    const sight = await this.page.look();
    this.visit.exchanges.push(...(sight?.exchanges ?? []));
    this.isSpent = !sight || findings.isElsewhere(sight.reading);
    const links = judge.links.splice(0);
    if (sight && this.isSpent) links.push(judge.linkTo(sight.reading.url));
    findings.addLinks(links);
    const effect = links.map(({ url }) => url);
    if (sight && !this.isSpent) {
      const revealed = await this.plan([...path, control]);
      effect.push(...findings.addState(sight), ...revealed.map(({ signature }) => signature));
    }
    return effect.join('\n');
  }
}
