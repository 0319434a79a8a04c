import type { Exchange } from '../../capture/exchange';

type Request = Pick<Exchange, 'url' | 'method' | 'requestBody'>;

export function refreshesToken({ url, method, requestBody }: Request): boolean {
  const { pathname, search } = new URL(url);
  const body = new TextDecoder().decode(requestBody?.subarray(0, 4096));
  if (/refresh[\W_]?token/i.test(search + body)) return true;
  if (/refresh|renew|rotate|reauth/i.test(pathname)) {
    return method !== 'GET' || /auth|token|session|jwt|\/refresh$/i.test(pathname);
  }
  return method === 'POST' && /\/tokens?\/?$/i.test(pathname);
}

/**
 * Many applications revoke a sign-in whose refresh token is used twice. So a page may refresh
 * only if no other page has done so since it began to load, when it may have read the old token.
 */
export class RefreshTurns {
  private holder?: object;
  private turns = 0;

  /** Called as a visit begins. */
  begin(): { mustHold(request: Request): boolean; hasRefreshed(): boolean; end(): void } {
    const knownTurns = this.holder ? -1 : this.turns;
    const visit = {
      mustHold: (request: Request): boolean => {
        if (this.holder === visit || !refreshesToken(request)) return false;
        if (knownTurns !== this.turns) return true;
        this.holder = visit;
        this.turns += 1;
        return false;
      },
      hasRefreshed: (): boolean => this.holder === visit,
      end: (): void => {
        if (this.holder === visit) this.holder = undefined;
      },
    };
    return visit;
  }
}
