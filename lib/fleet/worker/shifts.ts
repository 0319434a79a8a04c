import { accountFor } from '../../crawl/connection/accounts';
import { takingTurns } from '../../crawl/wait';
import type { Credentials, Handlers } from '../../protocol/messages';
import type { Engagement } from '../../run/engagement';
import type { Supervisor } from '../../run/supervisor';
import type { Database } from '../../store/database';
import { type Opening, type Order, type Receipt, storedAs } from '../order';
import { SharedStore } from '../shared-store';
import { HeldTargets } from './held-targets';
import { SecretTeller } from './secret-teller';
import { Shift } from './shift';

export interface OrderRequest {
  order: Order;
  worker: string;
  /** Where the command offers the shared store. */
  storeUrl: string;
  credentials: Credentials;
  /** Origins with `user:password@`. */
  accounts: string[];
}

interface Stint {
  id: string;
  engagement: Engagement;
  teller: SecretTeller;
}

function passwordsIn({ accounts, credentials }: OrderRequest): string[] {
  const ofSites = accounts.map((url) => accountFor(url, [url])?.password);
  return [...ofSites, credentials.proxyPassword].flatMap((password) => password || []);
}

/** Gives each stint of a coordinator its own run in the worker's browser, one at a time. */
export class Shifts {
  private readonly inTurn = takingTurns();
  private readonly sendings = new Map<string, Promise<boolean>>();
  private current?: Stint;
  /** It outlasts a stint, for the run may be resumed. */
  private held?: HeldTargets;

  constructor(
    private readonly db: Database,
    private readonly supervisor: Supervisor,
    private readonly startRun: Handlers['run.start'],
  ) {}

  /** Nothing comes of an order whose coordinator has ended. */
  async fulfil(request: OrderRequest): Promise<Receipt | undefined> {
    const { order, worker } = request;
    const store = new SharedStore(request.storeUrl);
    const sending = Promise.withResolvers<boolean>();
    this.sendings.set(order.id, sending.promise);
    try {
      const stint = await this.inTurn(() => this.engage(request, store));
      if (!stint) return undefined;
      const { engagement, teller } = stint;
      if (!(engagement.activity instanceof Shift)) return undefined;
      if (this.held?.runId !== order.runId) this.held = new HeldTargets(order.runId, worker);
      const assignment = {
        order,
        store,
        held: this.held,
        teller,
        onSent: () => sending.resolve(true),
      };
      return await engagement.activity.fulfil(assignment).catch((error: Error) => {
        // The queue keeps the message.
        throw new Error(engagement.redact(error.message || 'the visit was cut short'));
      });
    } finally {
      sending.resolve(false);
      this.sendings.delete(order.id);
    }
  }

  /** Resolves with true as the order's request leaves, and with false if it ends without word. */
  async sent(id: string): Promise<boolean> {
    return this.sendings.get(id) ?? false;
  }

  /** Also removes what a killed worker left in the profile. */
  async end(): Promise<void> {
    this.current = undefined;
    const runs = await this.db.runs.filter(({ fleet }) => fleet?.role === 'worker').toArray();
    for (const { id } of runs) await this.supervisor.delete(id);
  }

  private async engage(request: OrderRequest, store: SharedStore): Promise<Stint | undefined> {
    const { order, credentials, accounts } = request;
    const { current } = this;
    if (current?.id === order.stint && current.engagement.isActive) return current;
    const opening = await store.get<Opening>(storedAs.opening(order.runId));
    if (opening?.stint !== order.stint) return undefined;
    await this.end();
    const { id } = await this.startRun({
      ...credentials,
      name: `Worker for ${order.runId}`,
      urls: [...order.site.startUrls, ...accounts],
      settings: order.settings,
      unattended: true,
      fleet: { role: 'worker', storeHost: new URL(request.storeUrl).host },
    });
    const engagement = await this.supervisor.whenBegun(id);
    if (!engagement?.isActive) {
      const [notice] = (await this.db.runs.get(id))?.notices ?? [];
      throw new Error(notice?.text ?? 'the worker’s browser is busy with another run');
    }
    const { redactor } = engagement.keeper;
    const teller = new SecretTeller(redactor, passwordsIn(request), opening.publicKey);
    this.current = { id: order.stint, engagement, teller };
    return this.current;
  }
}
