import { type CrawlTab, type CrawlTabOptions, TabLost } from '../../browser/tab';
import type { Visit, Visitor, VisitRequest } from '../visit';
import { orAbort } from '../wait';
import { collect } from './collect';
import { Settling } from './settle';
import type { TabServices } from './tab-visitor';

/** The user's tab, shared by a site's visitors and borrowed at the first visit. */
export interface Borrowed {
  open(options: CrawlTabOptions): Promise<CrawlTab>;
  tab?: Promise<CrawlTab>;
}

/**
 * Visits the routes of an application that holds its sign-in in memory, by its own links, in the
 * tab where the user signed in. A URL that is no route of it is loaded in a background tab.
 */
export class InPlaceVisitor implements Visitor {
  constructor(
    private readonly services: TabServices,
    private readonly borrowed: Borrowed,
    private readonly background: Visitor,
  ) {}

  async visit(request: VisitRequest, given: AbortSignal): Promise<Visit> {
    this.borrowed.tab ??= this.borrowed.open({
      probe: { closeDialogs: true },
      isStored: this.services.context.keeper.isStored,
      mustHold: () => false,
      onDialog: () => () => {},
    });
    const tab = await this.borrowed.tab;
    const signal = AbortSignal.any([given, tab.lost]);
    try {
      const visit = !request.post && (await orAbort(this.route(tab, request, signal), signal));
      if (visit) return visit;
    } catch (error) {
      given.throwIfAborted();
      if (tab.lost.aborted) throw new TabLost('detached');
      return { kind: 'failed', reason: 'capture-error', detail: (error as Error).message };
    }
    return this.background.visit(request, given);
  }

  async close(): Promise<void> {
    const { tab } = this.borrowed;
    this.borrowed.tab = undefined;
    await Promise.all([
      tab?.then(
        (it) => it.close(),
        () => {},
      ),
      this.background.close(),
    ]);
  }

  private async route(
    tab: CrawlTab,
    { url, foundOn, onSent }: VisitRequest,
    signal: AbortSignal,
  ): Promise<Visit | undefined> {
    const { context, habits } = this.services;
    const landing = { kind: 'page', url, status: 200 } as const;
    const settle = async (): Promise<[Settling, isLate: boolean]> => {
      const settling = new Settling({ ...tab, landed: async () => landing }, habits);
      return [settling, !(await settling.within(context.run.settings.timeout * 1000, signal))];
    };
    const isThere = (await tab.call('address', [])) === url;
    let result = isThere ? 'routed' : await tab.call('followOwnLink', [url]);
    if (result === 'absent') {
      await tab.call('returnToRoute', [foundOn ?? url]);
      await settle();
      result = foundOn ? await tab.call('followOwnLink', [url]) : 'routed';
    }
    if (result !== 'routed') return undefined;
    onSent?.();
    return collect(tab, landing, ...(await settle()));
  }
}
