import type { Connection } from '../../browser/connection';
import type { RunContext } from '../../run/activity';
import type { Visit, VisitRequest } from '../visit';
import type { Challenger } from './challenges';

/** How the browser reports a proxy's refusal where there is no page to carry a status. */
const PROXY_ERROR = /TUNNEL_CONNECTION_FAILED|PROXY_AUTH|AUTH_CREDENTIALS/;

/** The browser does not pass on why a proxy would not connect to an HTTPS site. */
const NO_TUNNEL = 'ERR_TUNNEL_CONNECTION_FAILED';
const NO_TUNNEL_DETAIL = `${NO_TUNNEL}: the proxy refused the account, or could not reach the site`;

type Target = Pick<VisitRequest, 'url' | 'post'>;
type Context = Pick<RunContext, 'run' | 'needUser'>;

/** Deals with visits that a site or a proxy stopped by asking for a name and password. */
export class PasswordWall {
  /** Each asks once in a crawl, however many visits meet it. */
  private readonly prompts = new Map<string, Promise<boolean>>();

  constructor(
    private readonly context: Context,
    private readonly connection: Pick<Connection, 'unmetAt' | 'promptAt'>,
  ) {}

  /** Visits, and visits again once the user has signed in. No page's clock runs in between. */
  async pass(request: Target, visit: () => Promise<Visit>, signal: AbortSignal): Promise<Visit> {
    let result = await visit();
    const challenger = this.challengerOf(request, result);
    // The user's tab can only GET, and a POST is never sent twice.
    if (
      challenger &&
      !request.post &&
      (await this.ask(challenger, result.finalUrl ?? request.url, signal))
    ) {
      result = await visit();
    }
    if (this.challengerOf(request, result) === 'proxy')
      return { kind: 'failed', reason: 'proxy-sign-in' };
    return result.kind === 'failed' && result.detail?.includes(NO_TUNNEL)
      ? { ...result, detail: NO_TUNNEL_DETAIL }
      : result;
  }

  private challengerOf({ url }: Target, visit: Visit): Challenger | undefined {
    const isRefused =
      visit.status === 401 ||
      visit.status === 407 ||
      (visit.kind === 'failed' && PROXY_ERROR.test(visit.detail ?? ''));
    return isRefused ? this.connection.unmetAt(visit.finalUrl ?? url) : undefined;
  }

  private async ask(challenger: Challenger, url: string, signal: AbortSignal): Promise<boolean> {
    const { unattended, settings } = this.context.run;
    const isWanted = challenger === 'proxy' ? settings.proxyPrompt : settings.formPrompt !== 'off';
    if (unattended || (!isWanted && settings.closeDialogs)) return false;

    const asker = challenger === 'proxy' ? 'The proxy' : new URL(url).host;
    const prompt = this.prompts.get(asker) ?? this.prompt(asker, url, signal);
    this.prompts.set(asker, prompt);
    const isSignedIn = await prompt;
    signal.throwIfAborted();
    return isSignedIn;
  }

  private prompt(asker: string, url: string, signal: AbortSignal): Promise<boolean> {
    const text = `${asker} asks for a name and password. Give them in the tab that has opened, or close it to go on without.`;
    const met = this.context.needUser({ kind: 'sign-in', text });
    return this.connection.promptAt(url, signal).finally(met);
  }
}
