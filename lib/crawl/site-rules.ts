import type { RunContext } from '../run/activity';
import { type Get, type Robots, readRobots } from './discovery/robots';
import type { Verdict } from './reasons';

/** Each origin's robots.txt, read once, and only when the run honours it. */
export class SiteRules {
  private readonly robots = new Map<string, Promise<Robots>>();
  private readonly read = new Map<string, Robots>();

  constructor(
    private readonly context: RunContext,
    private readonly get: Get,
  ) {}

  async allows(url: string): Promise<boolean> {
    return (await this.rulesFor(url))?.allows(url) ?? true;
  }

  /** A redirect cannot wait, so it is judged by the rules that have been read. */
  vetRedirect(url: string): Verdict | undefined {
    const rules = this.read.size > 0 ? this.read.get(new URL(url).origin) : undefined;
    return rules?.allows(url) === false ? { reason: 'robots' } : undefined;
  }

  async delayMs(url: string): Promise<number> {
    return (await this.rulesFor(url))?.delayMs ?? 0;
  }

  private async rulesFor(url: string): Promise<Robots | undefined> {
    if (!this.context.run.settings.honorRobots) return undefined;
    const { origin } = new URL(url);
    const rules = this.robots.get(origin) ?? readRobots(origin, this.get);
    this.robots.set(origin, rules);
    this.read.set(origin, await rules);
    return rules;
  }
}
