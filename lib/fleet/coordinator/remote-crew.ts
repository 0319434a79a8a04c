import type { Exchange } from '../../capture/exchange';
import type { Crew } from '../../crawl/crew';
import type { FoundLink } from '../../crawl/link';
import { isSentOnce } from '../../crawl/retry';
import { type Visit, VisitAgain, type Visitor, type VisitRequest } from '../../crawl/visit';
import type { RunContext } from '../../run/activity';
import type { Delivery, Errand } from '../order';
import { Dispatch, type Placing } from './dispatch';

/** How many other workers are asked for a page that one is refused. */
const SECOND_OPINIONS = 3;

/** Turns a crawl's requests into orders. */
export class RemoteCrew implements Crew {
  private readonly givingUp = new AbortController();
  private opinions = 0;
  readonly dispatch: Dispatch;
  readonly lost: AbortSignal;

  constructor(private readonly context: RunContext) {
    this.dispatch = new Dispatch(context);
    this.lost = this.dispatch.lost;
    // A pause waits for the pages under way, but not for a worker or a Redis that has gone.
    context.winding.addEventListener('abort', () => {
      const patienceMs = this.dispatch.workers.length > 0 ? context.run.settings.timeout * 1000 : 0;
      setTimeout(() => this.givingUp.abort(), patienceMs);
    });
  }

  /** No order is placed ahead: a page under way may yet show that a queued URL is a command. */
  get breadth(): number {
    return this.dispatch.mostWorkers;
  }

  othersThan(worker: string): string[] {
    const others = this.dispatch.workers.filter((other) => other !== worker);
    const first = this.opinions++ % others.length;
    return [...others.slice(first), ...others.slice(0, first)].slice(0, SECOND_OPINIONS);
  }

  createVisitor(): Visitor {
    return { visit: (request, signal) => this.visit(request, signal), close: async () => {} };
  }

  async fetch(url: string, signal: AbortSignal): Promise<Exchange | undefined> {
    const delivery = await this.place({ kind: 'file', url }, { signal });
    return typeof delivery === 'string' ? undefined : delivery.file;
  }

  async survey(url: string, signal: AbortSignal): Promise<FoundLink[]> {
    const delivery = await this.place({ kind: 'survey', url }, { signal });
    if (typeof delivery !== 'string') return delivery.links ?? [];
    const text = `The sitemaps of ${url} were not read: ${delivery}.`;
    await this.context.notify({ kind: 'hint', text });
    return [];
  }

  private async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    const { url, post, held, foundOn, entry, checks, onSent } = request;
    const errand: Errand = {
      kind: 'page',
      target: { url, post, held },
      foundOn,
      tries: (entry?.tries ?? 0) + 1,
      isStart: entry?.source === 'start',
      isCheck: checks !== undefined,
    };
    const delivery = await this.place(errand, {
      worker: checks ?? held?.worker,
      onceFor: entry && isSentOnce(entry) ? entry.key : undefined,
      signal: AbortSignal.any([signal, this.givingUp.signal]),
      onSent,
    }).catch(() => {
      signal.throwIfAborted();
      throw new VisitAgain();
    });
    if (typeof delivery === 'string')
      return { kind: 'failed', reason: 'capture-error', detail: delivery };
    const visit = delivery.visit as Visit;
    if ('exchanges' in visit) this.dispatch.bulletins.noteRepeats(visit.exchanges);
    return visit;
  }

  private async place(errand: Errand, placing: Placing): Promise<Delivery | string> {
    const delivery = await this.dispatch.place(errand, placing);
    if (typeof delivery === 'string') return delivery;
    for (const { level, text } of delivery.log) this.context.log(level, text);
    return delivery;
  }
}

/** Gives a coordinator's run its workers, until the returned function is called. */
export async function holdCrew(context: RunContext): Promise<() => Promise<void>> {
  if (context.run.fleet?.role !== 'coordinator') return async () => {};
  const crew = new RemoteCrew(context);
  context.crew = crew;
  await crew.dispatch.recover();
  return async () => {
    context.crew = undefined;
    crew.dispatch.close();
    // The last sweep reads the workers' fingerprints from the store.
    if (!context.aborted.aborted) await context.keeper.ledger.commit();
  };
}
