import type { RunContext } from '../run/activity';
import { type Get, readRobots } from './discovery/robots';

/** Each origin's robots.txt, read once, and only when the run honours it. */
export class SiteRules {
  private readonly robots = new Map<string, ReturnType<typeof readRobots>>();

  constructor(
    private readonly context: RunContext,
    private readonly get: Get,
  ) {}

  async allows(url: string): Promise<boolean> {
    return (await this.rulesFor(url))?.allows(url) ?? true;
  }

  async delayMs(url: string): Promise<number> {
    return (await this.rulesFor(url))?.delayMs ?? 0;
  }

  private rulesFor(url: string): ReturnType<typeof readRobots> | undefined {
    if (!this.context.run.settings.honorRobots) return undefined;
    const { origin } = new URL(url);
    const rules = this.robots.get(origin) ?? readRobots(origin, this.get);
    this.robots.set(origin, rules);
    return rules;
  }
}
