import type { CrawlTab } from '../../browser/tab';
import type { FormKind } from '../../page/prompt/forms';
import type { PromptAnswer } from '../../page/prompt/prompt';
import type { RunContext } from '../../run/activity';
import { SIGN_ON_WORDS } from '../sign-in-page';
import type { PageVisit } from '../visit';
import { orAbort, sleep, takingTurns } from '../wait';
import { collect } from './collect';
import { Habits } from './habits';
import { Settling } from './settle';

const LOOK_INTERVAL_MS = 200;
/** A sign-in often passes through a page or two without any form on its way. */
const LOOKS_WITHOUT_FORM = 3;

const TEXTS = {
  signIn: 'Sign in here to let the crawl go on. Your password is not stored.',
  form: 'Fill in the yellow fields and send the form, or press Continue. The page behind it is captured.',
};

export interface Question {
  tab: CrawlTab;
  url: string;
  /** The forms to ask about. A sign-in may have none that can be recognised. */
  forms: string[];
  isSignIn: boolean;
  /** Whether the URL is on the site, as opposed to its sign-on server. */
  hasHost(url: string): boolean;
}

/** The user went on. `behind` is where to, if that is a page worth keeping. */
export interface Reply {
  behind?: PageVisit;
}

/** Stops at forms for the user: one at a time, and each form once in a crawl. */
export class Prompter {
  private readonly asked = new Set<string>();
  private isSilenced = false;
  private readonly inTurn = takingTurns();
  private givenAnswer?: PromptAnswer;

  constructor(private readonly context: RunContext) {}

  get canAsk(): boolean {
    const { unattended, settings } = this.context.run;
    return !unattended && !this.isSilenced && settings.formPrompt !== 'off' && settings.render;
  }

  /** The page's forms that nobody has been asked about. From now on they count as asked. */
  async claimForms(tab: CrawlTab, kind: FormKind): Promise<string[]> {
    const frames = await tab.callFrames('formSignatures', [kind]).catch(() => []);
    return this.claim(frames.flatMap(({ result }) => result));
  }

  claim(forms: string[]): string[] {
    return forms.filter((form) => !this.asked.has(form) && this.asked.add(form));
  }

  /** Answers the open prompt from outside the page. */
  proceed(): void {
    this.givenAnswer = 'continue';
  }

  /** Resolves with nothing when the user declined. */
  ask(question: Question, signal: AbortSignal): Promise<Reply | undefined> {
    return this.inTurn(async () => (this.canAsk ? this.converse(question, signal) : undefined));
  }

  private async converse(question: Question, given: AbortSignal): Promise<Reply | undefined> {
    const { tab, url, isSignIn } = question;
    const signal = AbortSignal.any([given, tab.lost]);
    given.throwIfAborted();
    this.givenAnswer = undefined;
    // Its tab may have been closed while another question was open.
    const sendBack = await tab.showToUser().catch(() => undefined);
    if (!sendBack) return undefined;
    const met = this.context.needUser({
      kind: isSignIn ? 'sign-in' : 'prompt',
      text: isSignIn ? `Sign in to go on to ${url}.` : `A form waits for you on ${url}.`,
      tabId: tab.id,
    });
    try {
      const answer = await this.awaitAnswer(question, signal);
      this.isSilenced ||= answer === 'never';
      if (answer === 'continue') await tab.callFrames('submitEditedForm', []).catch(() => {});
      await tab.callFrames('endPrompt', []).catch(() => {});
      return answer === 'continue'
        ? { behind: await this.pageBehind(question, signal) }
        : undefined;
    } catch (error) {
      // Closing the tab is a way to decline.
      if (tab.lost.aborted && !given.aborted) return undefined;
      throw error;
    } finally {
      sendBack();
      met();
    }
  }

  private async awaitAnswer(question: Question, signal: AbortSignal): Promise<PromptAnswer> {
    const { tab, forms, isSignIn, hasHost } = question;
    const first = await tab.landed();
    let secrets: string[] = [];
    let hasSeenForm = false;
    let looksWithoutForm = 0;
    try {
      for (;;) {
        const landing = await orAbort(tab.landed(), signal);
        const looking = Promise.all([
          tab.call('showPrompt', [isSignIn ? TEXTS.signIn : TEXTS.form]),
          tab.callFrames('markForms', [forms, isSignIn]),
          tab.probe({ withUser: true }),
        ]);
        const [answer, frames = [], report] = await orAbort(
          looking.catch(() => []),
          signal,
        );
        const given = answer ?? this.givenAnswer;
        const states = frames.map(({ result }) => result);
        const typed = states.flatMap((state) => state.secrets);
        if (typed.length > 0) secrets = typed;
        if (given) return given;

        const hasForm = states.some(({ isPresent }) => isPresent);
        const hasMoved = landing !== first;
        hasSeenForm ||= hasForm;
        if (!isSignIn && (hasMoved || states.some(({ isSubmitted }) => isSubmitted)))
          return 'continue';
        // A sign-in without a password field may take several pages, and only its address shows that.
        const isPast = hasSeenForm || (hasMoved && !SIGN_ON_WORDS.test(landing.url));
        const isBack = report?.isLoaded && !hasForm && isPast && hasHost(landing.url);
        looksWithoutForm = isBack && !(await this.asksForCode(tab)) ? looksWithoutForm + 1 : 0;
        if (looksWithoutForm >= LOOKS_WITHOUT_FORM) return 'continue';
        await sleep(LOOK_INTERVAL_MS, signal);
      }
    } finally {
      this.context.keeper.redactor.learn({ exchanges: [], secrets });
    }
  }

  /** A second step of a sign-in has no password field. */
  private asksForCode(tab: CrawlTab): Promise<boolean> {
    return tab.call('asksForCode', []).catch(() => true);
  }

  private async pageBehind(
    { tab, isSignIn }: Question,
    signal: AbortSignal,
  ): Promise<PageVisit | undefined> {
    const { timeout } = this.context.run.settings;
    // A form's navigation starts a moment after it is sent.
    await sleep(LOOK_INTERVAL_MS, signal);
    const settling = new Settling(tab, new Habits());
    await settling.within(timeout * 1000, signal);
    const { landing } = settling;
    if (!landing) return undefined;
    // The user may be leaving this page too, which is no reason to end the run.
    const reading = collect(tab, landing, settling).catch(() => undefined);
    const visit = await orAbort(reading, signal);
    if (visit?.kind !== 'page') return undefined;
    this.context.keeper.redactor.learn({ exchanges: visit.exchanges });
    if (visit.status >= 400 || (isSignIn && visit.reading.asksForSignIn)) return undefined;
    if (!isSignIn) return visit;
    return { ...visit, exchanges: visit.exchanges.filter(({ method }) => method === 'GET') };
  }
}
