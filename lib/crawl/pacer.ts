import { sleep } from './wait';

interface Host {
  notBefore: number;
  turn: Promise<void>;
}

/** Spaces the page requests to each host, across all tabs, and leaves a host alone when it asks. */
export class Pacer {
  private readonly hosts = new Map<string, Host>();

  backOff(url: string, ms: number): void {
    const host = this.hostOf(url);
    host.notBefore = Math.max(host.notBefore, Date.now() + ms);
  }

  /**
   * Waits until a request may go. The pause starts when the returned function is called, as the
   * request leaves, so that a slow tab cannot bring two requests together.
   */
  async takeTurn(url: string, delayMs: number, signal: AbortSignal): Promise<() => void> {
    const host = this.hostOf(url);
    const before = host.turn;
    let pass = (): void => {};
    if (delayMs > 0) {
      host.turn = new Promise((resolve) => {
        pass = resolve;
      });
    }
    try {
      await before;
      while (Date.now() < host.notBefore) await sleep(host.notBefore - Date.now(), signal);
    } catch (error) {
      pass();
      throw error;
    }
    let isSent = false;
    return () => {
      if (!isSent && delayMs > 0) this.backOff(url, delayMs);
      isSent = true;
      pass();
    };
  }

  private hostOf(url: string): Host {
    const name = new URL(url).host;
    const host = this.hosts.get(name) ?? { notBefore: 0, turn: Promise.resolve() };
    this.hosts.set(name, host);
    return host;
  }
}
