import { type Exchange, headerValue } from '../capture/exchange';
import type { RunContext } from '../run/activity';
import type { Admission } from './admission';
import type { Get } from './discovery/robots';
import { surveySite } from './discovery/survey';
import type { Dispatcher } from './dispatcher';
import type { FoundLink } from './link';
import { fetchFor } from './own-requests';
import type { Pacer } from './pacer';
import type { Verdict } from './reasons';
import { backOffMs, PATIENT_TRIES } from './retry';
import { SiteRules } from './site-rules';
import type { Throttle } from './throttle';
import type { MissedVisit, Visit, Visitor, VisitRequest } from './visit';

interface Parts {
  context: RunContext;
  pacer: Pacer;
  throttle: Throttle;
  admission: Admission;
  dispatcher: Pick<Dispatcher, 'signal' | 'leaving' | 'company' | 'wake'>;
}

/** Makes one site's requests, at the pace that the settings and the server ask for. */
export class Requester {
  /** No exclusion applies to robots.txt, or one could switch its rules off. */
  readonly rules: SiteRules;

  constructor(private readonly parts: Parts) {
    this.rules = new SiteRules(parts.context, (url) => this.file(url, this.delay));
  }

  /** `beforeSending` runs once the request's turn has come, and may call it off by throwing. */
  async page(
    visitor: Visitor,
    target: Omit<VisitRequest, 'vetRedirect'>,
    beforeSending?: () => Promise<void>,
  ): Promise<Visit> {
    const { context, pacer, throttle, admission, dispatcher } = this.parts;
    const { timeout, render } = context.run.settings;
    await visitor.prepare?.();
    const delayMs = await this.delayFor(target.url);
    const takeTurn = () => pacer.takeTurn(target.url, delayMs, dispatcher.leaving);
    let passTurn = await takeTurn();
    const nextTurn = async (): Promise<void> => {
      passTurn();
      passTurn = await takeTurn();
    };
    const onSent = (): void => {
      passTurn();
      target.onSent?.();
    };
    const { company } = dispatcher;
    const vetRedirect = (url: string): Verdict | undefined =>
      admission.vetRedirect(url) ?? this.rules.vetRedirect(url);
    const go = (): Promise<Visit> => {
      if (!render && !context.crew) onSent();
      const request = { ...target, vetRedirect, onSent, nextTurn };
      return visitor.visit(request, dispatcher.signal).finally(onSent);
    };
    await beforeSending?.().catch((error) => {
      onSent();
      throw error;
    });
    const visit = await (context.passwordWall?.pass(target, go, dispatcher.leaving) ?? go());

    const timeoutMs = timeout * 1000;
    const waits = 'exchanges' in visit ? visit.exchanges.map(({ waitedMs = 0 }) => waitedMs) : [];
    if ('reason' in visit && visit.reason === 'timeout') waits.push(timeoutMs);
    const waitedMs = waits.reduce((longest, wait) => Math.max(longest, wait), 0);
    if (waits.length > 0) throttle.observe({ company, waitedMs, timeoutMs });
    dispatcher.wake();
    return visit;
  }

  /** What an origin's sitemaps list. A worker reads them all in one turn, at the same pace. */
  async survey(origin: string): Promise<FoundLink[]> {
    const { context, pacer, dispatcher } = this.parts;
    const { crew, run } = context;
    if (!run.settings.sitemap && !run.settings.robotsSitemaps) return [];
    if (!crew) return surveySite(origin, run.settings, this.get);
    const passTurn = await pacer.takeTurn(origin, await this.delayFor(origin), dispatcher.leaving);
    return crew.survey(origin, dispatcher.leaving).finally(passTurn);
  }

  /** For sitemaps, and the robots.txt that names them. */
  private readonly get: Get = async (url) =>
    this.parts.admission.vetRedirect(url) ? undefined : this.file(url, await this.delayFor(url));

  /** Leaves a host alone when its answer to the try with this number asks for that. */
  heed(url: string, answer: Pick<MissedVisit, 'status' | 'retryAfter'>, tries: number): boolean {
    const { context, pacer, throttle } = this.parts;
    const ms = backOffMs(answer, tries, Date.now());
    if (ms === undefined) return false;
    pacer.backOff(url, ms);
    throttle.observeRefusal();
    context.log('warning', `${new URL(url).host} asked for a pause of ${Math.ceil(ms / 1000)} s`);
    return true;
  }

  private get delay(): number {
    return this.parts.context.run.settings.delay;
  }

  private async delayFor(url: string): Promise<number> {
    return Math.max(this.delay, await this.rules.delayMs(url));
  }

  private async file(url: string, delayMs: number, tries = 1): Promise<Exchange | undefined> {
    const { context, pacer, dispatcher } = this.parts;
    let response: Exchange | undefined;
    try {
      const passTurn = await pacer.takeTurn(url, delayMs, dispatcher.leaving);
      if (context.crew)
        response = await context.crew.fetch(url, dispatcher.leaving).finally(passTurn);
      else {
        passTurn();
        response = (await fetchFor(context, dispatcher.leaving)(url, 'other')).at(-1);
      }
    } catch {
      return undefined;
    }
    const retryAfter = response && headerValue(response.headers, 'retry-after');
    const isPutOff = this.heed(url, { status: response?.status, retryAfter }, tries);
    return isPutOff && tries <= PATIENT_TRIES ? this.file(url, delayMs, tries + 1) : response;
  }
}
