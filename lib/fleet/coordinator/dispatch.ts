import { orAbort, sleep } from '../../crawl/wait';
import type { RunContext } from '../../run/activity';
import type { Notice, Site } from '../../store/records';
import { type Delivery, type Errand, type Order, type Report, storedAs } from '../order';
import { SharedStore } from '../shared-store';
import { Bulletins } from './bulletins';

/** How long the command is kept waiting for an order. */
const LONG_POLL_MS = 250;
const ABANDONED_MS = 30_000;

const ABANDONED: Notice = {
  kind: 'interrupted',
  text: 'Only the command can reach this run’s workers. Go on with: dragline resume',
};

export interface Link {
  /** Where the command offers the shared store. */
  storeUrl: string;
  workers: string[];
}

export interface Placing extends Pick<Order, 'worker' | 'isSentOnce'> {
  signal: AbortSignal;
  onSent?(): void;
  /** An order that may be sent only once was called off, and certainly has not been sent. */
  onRevoked?(): Promise<void>;
}

/** Hands orders to the command, which queues them, and collects their deliveries from the store. */
export class Dispatch {
  private readonly stint = crypto.randomUUID();
  private readonly losing = new AbortController();
  private readonly store = Promise.withResolvers<SharedStore>();
  private readonly listeners = new Map<string, (report: Report) => void>();
  private readonly outbox: Order[] = [];
  private linked?: SharedStore;
  private wake = (): void => {};
  private abandonment?: ReturnType<typeof setTimeout>;
  readonly lost = this.losing.signal;
  readonly bulletins: Bulletins;
  workers: string[] = [];
  mostWorkers = 1;

  constructor(private readonly context: RunContext) {
    this.bulletins = new Bulletins(context, this.stint);
    this.expectCommand();
  }

  async take({ storeUrl, workers }: Link): Promise<Order[]> {
    this.expectCommand();
    this.linked ??= new SharedStore(storeUrl);
    this.store.resolve(this.linked);
    this.workers = workers;
    this.mostWorkers = Math.max(this.mostWorkers, workers.length);
    if (this.outbox.length === 0) {
      const waiting = new AbortController();
      this.wake = () => waiting.abort();
      await sleep(LONG_POLL_MS, waiting.signal).catch(() => {});
    }
    return this.outbox.splice(0);
  }

  report(report: Report): void {
    this.listeners.get(report.id)?.(report);
  }

  /** Resolves with the delivery, or with why there is none. Rejects when `signal` or `lost` aborts. */
  async place(errand: Errand, placing: Placing): Promise<Delivery | string> {
    const signal = AbortSignal.any([placing.signal, this.lost]);
    const id = crypto.randomUUID();
    try {
      return await orAbort(this.carryOut({ ...errand, id }, placing, signal), signal);
    } catch (error) {
      if (!signal.aborted) this.losing.abort({ kind: 'storage', text: (error as Error).message });
      if (placing.isSentOnce && (await this.revoke(id).catch(() => false)))
        await placing.onRevoked?.();
      throw signal.reason;
    }
  }

  close(): void {
    clearTimeout(this.abandonment);
    this.wake();
  }

  /** A worker claims a ticket before it looks for it. With no claim now, none will find it. */
  private async revoke(id: string): Promise<boolean> {
    const { linked: store } = this;
    if (!store) return true;
    const order = { id, runId: this.context.run.id };
    await store.delete(storedAs.ticket(order));
    return !(await store.get(storedAs.claim(order)));
  }

  private async carryOut(
    errand: Errand & { id: string },
    { worker, isSentOnce, onSent }: Placing,
    signal: AbortSignal,
  ): Promise<Delivery | string> {
    const { run, sites } = this.context;
    const store = await this.store.promise;
    const { startUrls, aliases } = sites[run.site] as Site;
    const order: Order = {
      ...errand,
      runId: run.id,
      stint: this.stint,
      settings: run.settings,
      siteIndex: run.site,
      site: { startUrls, aliases },
      bulletins: await this.bulletins.publish(store),
      worker,
      isSentOnce,
    };
    if (isSentOnce) await store.put(storedAs.ticket(order), order.id);
    signal.throwIfAborted();
    const { problem = 'its worker delivered nothing' } = await new Promise<Report>((resolve) => {
      this.listeners.set(order.id, (it) => (it.state === 'sent' ? onSent?.() : resolve(it)));
      this.outbox.push(order);
      this.wake();
    });
    this.listeners.delete(order.id);
    const delivery = await store.get<Delivery>(storedAs.delivery(order));
    // What stays behind goes with the run's folder.
    store.delete(storedAs.delivery(order)).catch(() => {});
    return delivery ?? problem;
  }

  private expectCommand(): void {
    clearTimeout(this.abandonment);
    this.abandonment = setTimeout(() => this.losing.abort(ABANDONED), ABANDONED_MS);
  }
}
