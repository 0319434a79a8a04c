import { Admission } from '../../crawl/admission';
import { linksOfVisit } from '../../crawl/discovery/visit-links';
import { Explorer } from '../../crawl/explore/explorer';
import type { FoundLink, Target } from '../../crawl/link';
import { fetchFor } from '../../crawl/own-requests';
import { Pacer } from '../../crawl/pacer';
import { Requester } from '../../crawl/requester';
import { backOffMs } from '../../crawl/retry';
import { isTwin } from '../../crawl/scope';
import { withoutSignOnHops } from '../../crawl/sign-on-hop';
import type { Throttle } from '../../crawl/throttle';
import type { Visit, Visitor } from '../../crawl/visit';
import { VisitorPool } from '../../crawl/visitor-pool';
import type { RunContext } from '../../run/activity';
import type { Findings, Order, PageErrand } from '../order';
import { completeVisit } from './complete-visit';
import type { HeldTargets } from './held-targets';
import { redactVisit } from './redact-visit';

const NOT_FOUND_AGAIN: Visit = {
  kind: 'skipped',
  reason: 'secret-discarded',
  detail: 'the worker that found it has left',
};

export interface Outcome extends Findings {
  pauseMs?: number;
}

interface Parts {
  context: RunContext;
  held: HeldTargets;
  throttle: Throttle;
  createVisitor(): Visitor;
}

/** A worker's part in the crawl of one site: it makes the requests, and decides nothing. */
export class Station {
  private readonly pacer = new Pacer();
  private readonly unavailable = new Set<string>();
  private readonly pool: VisitorPool;
  private readonly requester: Requester;
  private readonly explorer: Explorer;
  readonly admission: Admission;
  private readonly visits: { company: number };

  constructor(private readonly parts: Parts) {
    const { context, throttle, createVisitor } = parts;
    const admission = new Admission(context, 0);
    this.admission = admission;
    const dispatcher = { signal: context.winding, leaving: context.winding, company: 0, wake() {} };
    this.visits = dispatcher;
    this.pool = new VisitorPool(createVisitor);
    this.explorer = new Explorer(context, context.winding);
    const { pacer } = this;
    this.requester = new Requester({ context, pacer, throttle, admission, dispatcher });
  }

  /** How many visits this browser and sign-in can bear at once. */
  get width(): number {
    return this.parts.throttle.width(this.parts.context.run.settings.concurrency);
  }

  /** `onSent` is called as the order's last request leaves, when that can be known. */
  async fulfil(order: Order, onSent: () => void): Promise<Outcome> {
    const { context } = this.parts;
    if (order.kind === 'page') return this.page(order, onSent);
    if (order.kind === 'survey') {
      const links = await this.requester.survey(order.url);
      return { links: links.flatMap((link) => this.show(link) ?? []) };
    }
    const hops = await fetchFor(context, context.winding)(order.url, 'other').catch(() => []);
    const { redactor } = context.keeper;
    redactor.learn({ exchanges: hops });
    const file = hops.at(-1);
    return { file: file && redactor.exchange(file) };
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async page(order: Order & PageErrand, onSent: () => void): Promise<Outcome> {
    const { context, throttle } = this.parts;
    const visitor = this.pool.acquire();
    this.visits.company += 1;
    try {
      const target = await this.usable(order.target, visitor);
      const visit = target ? await this.visit(order, target, visitor, onSent) : NOT_FOUND_AGAIN;
      const pauseMs = backOffMs(visit, order.tries, Date.now());
      if (pauseMs !== undefined) {
        this.pacer.backOff(order.target.url, pauseMs);
        throttle.observeRefusal();
      }
      return { visit: this.redact(visit, order.isSentOnce ? undefined : order.target), pauseMs };
    } finally {
      this.visits.company -= 1;
      visitor.rest?.();
      await this.pool.release(visitor, context.run.settings.concurrency);
    }
  }

  private async visit(
    order: Order & PageErrand,
    target: Target,
    visitor: Visitor,
    onSent: () => void,
  ): Promise<Visit> {
    const { admission, requester } = this;
    const { context } = this.parts;
    // Exploring loads the page again, so it keeps the host's turn until it is done.
    const explores = context.run.settings.explore && !order.isSentOnce && !order.isCheck;
    const request = { ...target, foundOn: order.foundOn, onSent: explores ? undefined : onSent };
    const visit = await requester.page(visitor, request);
    const finalUrl = visit.kind === 'page' ? visit.reading.url : (visit.finalUrl ?? target.url);
    if (order.isStart && !admission.scope.hasHost(finalUrl) && isTwin(target.url, finalUrl))
      await admission.addAlias(finalUrl);
    if (visit.kind !== 'page' || visit.status >= 400 || admission.scope.check(finalUrl))
      return visit;
    if (explores)
      await this.explorer.explore(visitor, visit, () => requester.page(visitor, target));
    if (!order.isCheck) await completeVisit(context, visit, this.unavailable);
    return visit;
  }

  /** What another worker held is looked for on the page where that one found it. */
  private async usable(target: Target, visitor: Visitor): Promise<Target | undefined> {
    const { held } = this.parts;
    const from = target.held?.from;
    const page = from && !held.usable(target) && (await this.usable(from, visitor));
    if (page) this.redact(await this.requester.page(visitor, page), from);
    return held.usable(target);
  }

  private redact(given: Visit, from?: Target): Visit {
    const { context, held } = this.parts;
    const { redactor } = context.keeper;
    const show = (link: FoundLink): FoundLink | undefined => this.show(link, from);
    const parts = { redactor, worker: held.worker, show };
    if (given.kind !== 'page' && given.kind !== 'file') return redactVisit(given, [], parts);
    const exchanges = withoutSignOnHops(given.exchanges, this.admission.scope, redactor);
    const visit = { ...given, exchanges };
    const states = visit.kind === 'page' ? (visit.states ?? []) : [];
    const loaded = [...exchanges, ...states.flatMap((state) => state.exchanges)];
    const links = linksOfVisit({ ...visit, exchanges: loaded }, context.run.settings);
    return redactVisit(visit, links, parts);
  }

  private show(link: FoundLink, from?: Target): FoundLink | undefined {
    const { context, held } = this.parts;
    const { redactor } = context.keeper;
    const shown = held.shown(link, redactor, from);
    // The coordinator would judge the stand-in, which may hide what the guard goes by.
    const verdict = shown?.held && this.admission.verdictOn(link);
    if (!shown || !verdict) return shown;
    return {
      ...shown,
      verdict: { ...verdict, detail: verdict.detail && redactor.text(verdict.detail) },
    };
  }
}
