import { keepFingerprints } from '../../capture/redact/fingerprints';
import { VisitAgain } from '../../crawl/visit';
import { orAbort, sleep } from '../../crawl/wait';
import type { RunContext } from '../../run/activity';
import type { Notice, Site } from '../../store/records';
import {
  type Delivery,
  type Errand,
  type MetSecrets,
  type Opening,
  type Order,
  type Report,
  storedAs,
} from '../order';
import { newKeyPair, type Sealed, unseal } from '../seal';
import { SharedStore } from '../shared-store';
import { Bulletins } from './bulletins';
import { entriesInDoubt, issueTicket, revokeLeftTickets, revokeTicket } from './tickets';

/** How long the command is kept waiting for an order. */
const LONG_POLL_MS = 250;
const ABANDONED_MS = 30_000;

const ABANDONED: Notice = {
  kind: 'interrupted',
  text: 'Only the command can reach this run’s workers. Go on with "dragline resume" and the same --profile and --browser.',
};

export interface Link {
  /** Where the command offers the shared store. */
  storeUrl: string;
  workers: string[];
}

export interface Placing extends Pick<Order, 'worker'> {
  signal: AbortSignal;
  onSent?(): void;
  /** The key of the entry, if that may be sent only once. */
  onceFor?: string;
}

/** Hands orders to the command, which queues them, and collects their deliveries from the store. */
export class Dispatch {
  private readonly stint = crypto.randomUUID();
  private readonly keys = newKeyPair();
  private readonly losing = new AbortController();
  private readonly store = Promise.withResolvers<SharedStore>();
  private readonly listeners = new Map<string, (report: Report) => void>();
  private readonly outbox: Order[] = [];
  private linked?: SharedStore;
  private opened?: Promise<SharedStore>;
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

  /** Makes the POSTs that a killed coordinator had queued, and no worker took, untried again. */
  async recover(): Promise<void> {
    const { context } = this;
    const entries = entriesInDoubt(context);
    if (entries.length === 0) return;
    const revoking = this.store.promise
      .then((store) => revokeLeftTickets(context, store, entries))
      .catch((error) => this.loseStore(error));
    // With either signal, the crawl that follows begins no visit.
    await orAbort(revoking, AbortSignal.any([context.winding, this.lost])).catch(() => {});
  }

  /**
   * Resolves with the delivery, or with why there is none. Rejects when `signal` or `lost` aborts,
   * and when what may be sent only once has certainly not been sent.
   */
  async place(errand: Errand, placing: Placing): Promise<Delivery | string> {
    const signal = AbortSignal.any([placing.signal, this.lost]);
    const id = crypto.randomUUID();
    const carrying = this.carryOut({ ...errand, id }, placing, signal);
    const result = await orAbort(carrying, signal).catch((error) => {
      if (!signal.aborted) this.loseStore(error);
    });
    if (typeof result === 'object') return result;
    const { onceFor: key } = placing;
    const isUnsent =
      key !== undefined &&
      (await revokeTicket(this.context, this.linked, { id, key }).catch(() => false));
    if (result === undefined) throw signal.reason;
    if (isUnsent) throw new VisitAgain();
    return result;
  }

  close(): void {
    clearTimeout(this.abandonment);
    this.wake();
  }

  private loseStore({ message }: Error): void {
    this.losing.abort({ kind: 'storage', text: message });
  }

  /** From here on, workers drop the orders of earlier stints. */
  private async open(): Promise<SharedStore> {
    const store = await this.store.promise;
    const opening: Opening = { stint: this.stint, publicKey: (await this.keys).publicKey };
    await store.put(storedAs.opening(this.context.run.id), opening);
    return store;
  }

  private async carryOut(
    errand: Errand & { id: string },
    { worker, onceFor, onSent }: Placing,
    signal: AbortSignal,
  ): Promise<Delivery | string> {
    const { run, sites } = this.context;
    this.opened ??= this.open();
    const store = await this.opened;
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
      isSentOnce: onceFor !== undefined,
    };
    if (onceFor !== undefined)
      await issueTicket(this.context, store, { id: order.id, key: onceFor });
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
    if (delivery?.secrets) await this.noteSecrets(delivery.secrets);
    return delivery ?? problem;
  }

  private async noteSecrets(sealed: Sealed): Promise<void> {
    const { ledger, redactor } = this.context.keeper;
    const { fingerprints, words } = await unseal<MetSecrets>(sealed, await this.keys);
    keepFingerprints(ledger, fingerprints);
    redactor.learn({ exchanges: [], secrets: words });
  }

  private expectCommand(): void {
    clearTimeout(this.abandonment);
    this.abandonment = setTimeout(() => this.losing.abort(ABANDONED), ABANDONED_MS);
  }
}
