import type { Protocol } from 'devtools-protocol';
import type { ChildId, Session } from './session';

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;

export interface GateRule {
  patterns: Protocol.Fetch.RequestPattern[];
  /**
   * Sees every paused request, those of other rules' patterns too. True when it has dealt with
   * the request; otherwise the next rule is asked, and at last the request goes on.
   */
  handle(paused: PausedRequest, child: ChildId): boolean | Promise<boolean>;
}

const gates = new WeakMap<Session, Gate>();

export function isResponse(paused: PausedRequest): boolean {
  return paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
}

/** Lets several features pause requests, although the debugger takes one list of patterns. */
export class Gate {
  private rules: GateRule[] = [];

  private constructor(private readonly session: Session) {
    session.on('Fetch.requestPaused', async (paused, child) => {
      try {
        for (const rule of this.rules) if (await rule.handle(paused, child)) return;
        session.tell('Fetch.continueRequest', { requestId: paused.requestId }, child);
      } catch {
        this.refuse(paused, child);
      }
    });
  }

  static of(session: Session): Gate {
    const gate = gates.get(session) ?? new Gate(session);
    gates.set(session, gate);
    return gate;
  }

  /** The latest rule is asked first. Returns a function that takes the rule away again. */
  async add(rule: GateRule): Promise<() => Promise<void>> {
    await this.use([rule, ...this.rules]);
    return () => this.use(this.rules.filter((other) => other !== rule));
  }

  /** An aborted navigation leaves the current page in place, where other errors replace it. */
  refuse({ requestId }: PausedRequest, child: ChildId): void {
    this.session.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, child);
  }

  private use(rules: GateRule[]): Promise<void> {
    this.rules = rules;
    return this.session.onEveryTarget(this.enable);
  }

  private readonly enable = (child: ChildId): Promise<void> =>
    this.session.send('Fetch.enable', { patterns: this.rules.flatMap((it) => it.patterns) }, child);
}
