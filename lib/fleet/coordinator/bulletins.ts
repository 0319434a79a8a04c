import type { Exchange } from '../../capture/exchange';
import { createGuard } from '../../crawl/guard/guard';
import { takingTurns } from '../../crawl/wait';
import type { RunContext } from '../../run/activity';
import { type Bulletin, storedAs } from '../order';
import type { SharedStore } from '../shared-store';

/** Tells the workers, through the store, what they cannot see for themselves. */
export class Bulletins {
  private readonly inTurn = takingTurns();
  private readonly announced = new Set<string>();
  private readonly stored: string[] = [];
  private commandsSeen = 0;
  private count = 0;

  constructor(
    private readonly context: RunContext,
    private readonly stint: string,
  ) {}

  /** A resource that arrives when the run has it already is likely to come with every page. */
  noteRepeats(exchanges: Exchange[]): void {
    for (const { url, kind } of exchanges) {
      if (kind === 'document' || kind === 'data' || this.announced.has(url)) continue;
      if (!this.context.keeper.isStored(url)) continue;
      this.announced.add(url);
      this.stored.push(url);
    }
  }

  /** Gives the number of bulletins. */
  publish(store: SharedStore): Promise<number> {
    return this.inTurn(async () => {
      const bulletin = { commands: this.newCommands(), stored: this.stored.splice(0) };
      if (bulletin.commands.length + bulletin.stored.length === 0) return this.count;
      const { stint, context } = this;
      await store.put(storedAs.bulletin({ runId: context.run.id, stint }, this.count), bulletin);
      return ++this.count;
    });
  }

  private newCommands(): Bulletin['commands'] {
    const { run, keeper } = this.context;
    const keys = keeper.ledger.commandKeys.slice(this.commandsSeen);
    if (keys.length === 0) return [];
    this.commandsSeen += keys.length;
    const guard = createGuard(run.settings);
    return keys.flatMap((key) => {
      const entry = keeper.ledger.get(key);
      if (entry?.reason !== 'sign-out' && entry?.reason !== 'command') return [];
      const isPlain = entry.post || guard({ url: entry.url, source: 'redirect' });
      return isPlain ? [] : { key, reason: entry.reason, detail: entry.detail };
    });
  }
}
