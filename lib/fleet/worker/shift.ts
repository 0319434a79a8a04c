import { Throttle } from '../../crawl/throttle';
import { type CrawlBrowser, visitorsFor } from '../../crawl/visitors';
import { takingTurns } from '../../crawl/wait';
import type { LiveTab } from '../../protocol/messages';
import type { Activity, Ending, RunContext } from '../../run/activity';
import { type Bulletin, type Delivery, type Order, type Receipt, storedAs } from '../order';
import type { SharedStore } from '../shared-store';
import type { HeldTargets } from './held-targets';
import type { SecretTeller } from './secret-teller';
import { Station } from './station';

const BULLETINS_AT_ONCE = 32;

export interface Assignment {
  order: Order;
  store: SharedStore;
  held: HeldTargets;
  teller: SecretTeller;
  onSent(): void;
}

/**
 * The activity of a worker's run. That run captures nothing: it is there to put the connection
 * settings in force, and to give the visitors a redactor and a ledger as any crawl does.
 */
export class Shift implements Activity {
  private readonly inTurn = takingTurns();
  private readonly working = new Set<Promise<unknown>>();
  private site?: { index: number; station: Station };
  private bulletins = 0;

  constructor(
    private readonly context: RunContext,
    private readonly browser: CrawlBrowser,
  ) {}

  async perform(): Promise<Ending> {
    const { winding } = this.context;
    if (!winding.aborted)
      await new Promise((resolve) => winding.addEventListener('abort', resolve));
    await Promise.allSettled(this.working);
    await this.site?.station.close();
    return 'ended';
  }

  fulfil(assignment: Assignment): Promise<Receipt> {
    const work = this.deliver(assignment).finally(() => this.working.delete(work));
    this.working.add(work);
    return work;
  }

  refresh(): void {}

  skipSite(): void {}

  async live(): Promise<LiveTab[]> {
    return [];
  }

  private async deliver(assignment: Assignment): Promise<Receipt> {
    const { order, store, teller, onSent } = assignment;
    const station = await this.inTurn(async () => {
      await this.readBulletins(order, store);
      return this.stationFor(assignment);
    });
    const { pauseMs, ...findings } = await station.fulfil(order, onSent);
    const log = await this.takeLog();
    await teller.tell((secrets) =>
      store.put(storedAs.delivery(order), { ...findings, log, secrets } satisfies Delivery),
    );
    return { width: station.width, pauseMs };
  }

  private async readBulletins(order: Order, store: SharedStore): Promise<void> {
    const { keeper } = this.context;
    while (this.bulletins < order.bulletins) {
      const length = Math.min(order.bulletins - this.bulletins, BULLETINS_AT_ONCE);
      const names = Array.from({ length }, (_, at) =>
        storedAs.bulletin(order, this.bulletins + at),
      );
      for (const bulletin of await Promise.all(names.map((name) => store.get<Bulletin>(name)))) {
        if (!bulletin) throw new Error('the run has left the store');
        for (const url of bulletin.stored) keeper.noteStored(url);
        for (const command of bulletin.commands) {
          const found = { url: command.key, site: 0, depth: 0, source: 'link' } as const;
          keeper.ledger.put({ ...command, ...found, outcome: 'skipped', tries: 0 });
        }
      }
      this.bulletins += length;
    }
  }

  /** The worker's run has one site, which is whichever the coordinator has come to. */
  private async stationFor({ order, held }: Assignment): Promise<Station> {
    const { context } = this;
    if (this.site?.index !== order.siteIndex) {
      await this.site?.station.close();
      await context.updateSite(0, order.site);
      const throttle = new Throttle();
      const createVisitor = await visitorsFor(context, this.browser, throttle, 0);
      const station = new Station({ context, held, throttle, createVisitor });
      this.site = { index: order.siteIndex, station };
    }
    const { station } = this.site;
    for (const alias of order.site.aliases) {
      if (!station.admission.scope.hasHost(alias)) await station.admission.addAlias(alias);
    }
    return station;
  }

  private async takeLog(): Promise<Delivery['log']> {
    const { db, run } = this.context;
    const lines = await db.log.where({ runId: run.id }).toArray();
    if (lines.length > 0) await db.log.bulkDelete(lines.map(({ id }) => id));
    return lines.map(({ level, text }) => ({ level, text }));
  }
}
