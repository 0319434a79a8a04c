import type { RunContext } from '../run/activity';
import type { Entry, Notice } from '../store/records';
import type { Admission } from './admission';
import type { Dispatcher } from './dispatcher';
import type { Outcomes } from './outcome';
import type { Prompter } from './tabs/prompter';
import type { PageVisit, Visit, Visitor } from './visit';

interface Parts {
  context: RunContext;
  prompter: Prompter;
  admission: Admission;
  outcomes: Outcomes;
  dispatcher: Dispatcher;
}

/** A claimed entry, and the visitor that still shows what it led to. */
interface Stop {
  entry: Entry;
  visitor: Visitor;
  /** What `signIns` was when its visit began. */
  signIns: number;
}

export function signInNotice(url: string, cause: string): Notice {
  return { kind: 'sign-in', text: `${cause}. Sign in to ${new URL(url).host}, then resume.` };
}

/** Turns to the user where one site's crawl meets a sign-in or a form. */
export class UserHelp {
  /** How often the user has signed in. */
  signIns = 0;

  constructor(
    private readonly parts: Parts,
    private readonly site: number,
  ) {}

  /** The entry stays queued when the user signs in, and when the run pauses for that. */
  async meetSignIn(
    stop: Stop,
    { finalUrl, status, remote }: Visit,
    isLost: boolean,
  ): Promise<void> {
    const { prompter, dispatcher, outcomes } = this.parts;
    const { entry, visitor } = stop;
    const isOvertaken = (): boolean => dispatcher.isSigningIn || this.signIns > stop.signIns;
    if (isOvertaken()) return;
    const tab = prompter.canAsk ? visitor.tab : undefined;
    const forms = tab ? await prompter.claimForms(tab, 'login') : [];
    if (isOvertaken()) return;
    const { host } = new URL(finalUrl ?? entry.url);
    const isNew = prompter.claim([`sign-in at ${host}`]).length > 0 || forms.length > 0;
    if (tab && (isLost || isNew)) {
      if (await dispatcher.whileSigningIn(() => this.ask(stop, forms, true))) return;
    }
    const cause = remote ? `Worker ${remote.worker} is not signed in` : 'The sign-in has expired';
    if (isLost && remote) this.queueWalled();
    if (isLost) return dispatcher.pause(signInNotice(entry.url, cause));
    await outcomes.missed(entry, { kind: 'skipped', reason: 'sign-in-needed', finalUrl, status });
  }

  async offerForms(stop: Stop, { reading }: PageVisit): Promise<void> {
    const { prompter, context } = this.parts;
    const { formPrompt } = context.run.settings;
    const { tab } = stop.visitor;
    if (!tab || formPrompt === 'off' || (formPrompt === 'login' && !reading.asksForSignIn)) return;
    const forms = await prompter.claimForms(tab, formPrompt);
    if (forms.length === 0) return;
    if (prompter.canAsk) await this.ask(stop, forms, reading.asksForSignIn);
    else if (context.run.unattended)
      context.log('info', `Passed over a form on ${stop.entry.url}: there is nobody to ask`);
  }

  /** False when the user declined. Whether a sign-in worked, only another visit shows. */
  private async ask({ entry, visitor }: Stop, forms: string[], isSignIn: boolean) {
    const { prompter, admission, dispatcher, outcomes } = this.parts;
    if (!visitor.tab) return false;
    const hasHost = (url: string): boolean => admission.scope.hasHost(url);
    const question = { tab: visitor.tab, url: entry.url, forms, isSignIn, hasHost };
    const reply = await dispatcher.whileWaiting(entry.key, () =>
      prompter.ask(question, dispatcher.leaving),
    );
    if (!reply) return false;
    if (isSignIn) await this.noteSignIn(visitor);
    const { behind } = reply;
    if (behind && admission.wants(behind.reading.url)) await outcomes.capturedBehind(entry, behind);
    return true;
  }

  private async noteSignIn(visitor: Visitor): Promise<void> {
    await visitor.shareSession?.();
    this.signIns += 1;
    this.queueWalled();
  }

  /** What was skipped for want of a sign-in gets another try. */
  private queueWalled(): void {
    const { context, admission } = this.parts;
    const entries = context.keeper.ledger.ofSite(this.site);
    admission.queueAgain(entries.flatMap((it) => (it.reason === 'sign-in-needed' ? it.key : [])));
  }
}
