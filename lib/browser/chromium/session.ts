import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { orAbort } from '../../crawl/wait';
import { TabLost } from '../tab';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** Names an out-of-process frame or a worker within the tab; the tab itself has none. */
export type ChildId = string | undefined;

type Listener = (event: never, child: ChildId) => void;
type Setup = (child: ChildId) => Promise<unknown>;

const sessions = new Map<number, Session>();

chrome.debugger.onEvent.addListener((source, method, event) => {
  sessions.get(source.tabId ?? -1)?.dispatch(method, event, source.sessionId);
});

chrome.debugger.onDetach.addListener(async ({ tabId = -1 }, reason) => {
  const session = sessions.get(tabId);
  if (!session) return;
  // "target_closed" is also what a frame of another extension causes, with the tab still open.
  const isOpen = await chrome.tabs.get(tabId).then(Boolean, () => false);
  session.end(new TabLost(isOpen || reason === 'canceled_by_user' ? 'detached' : 'closed'));
});

/** The debugger on one tab, and on the frames and workers that run in other processes. */
export class Session {
  private readonly listeners = new Map<string, Set<Listener>>();
  private readonly setups = new Set<Setup>();
  private readonly children = new Set<string>();
  private readonly ending = new AbortController();
  /** Aborts with a `TabLost`. */
  readonly ended: AbortSignal = this.ending.signal;

  private constructor(readonly tabId: number) {
    this.on('Inspector.targetCrashed', (_, child) => child || this.end(new TabLost('crashed')));
    this.on('Target.detachedFromTarget', ({ sessionId }) => this.children.delete(sessionId));
    this.on('Target.attachedToTarget', async ({ sessionId }) => {
      this.children.add(sessionId);
      // Workers lack some domains, and a waiting target answers some commands only once it runs.
      const prepared = [...this.setups].map((setup) => setup(sessionId));
      await Promise.allSettled([
        ...prepared,
        this.send('Runtime.runIfWaitingForDebugger', undefined, sessionId),
      ]);
    });
  }

  static async attach(tabId: number): Promise<Session> {
    await chrome.debugger.attach({ tabId }, '1.3');
    const session = new Session(tabId);
    sessions.set(tabId, session);
    // This also reports a crash that came before the debugger did.
    session.tell('Inspector.enable');
    await session.onEveryTarget((child) =>
      session.send(
        'Target.setAutoAttach',
        {
          autoAttach: true,
          waitForDebuggerOnStart: true,
          flatten: true,
          filter: [{ type: 'iframe' }, { type: 'worker' }],
        },
        child,
      ),
    );
    return session;
  }

  static of(tabId: number): Session | undefined {
    return sessions.get(tabId);
  }

  send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]['paramsType'][0],
    child?: ChildId,
  ): Promise<Commands[Method]['returnType']> {
    const target = { tabId: this.tabId, sessionId: child };
    const sent = chrome.debugger.sendCommand(target, method, params as Record<string, unknown>);
    // The browser keeps a crashed tab's commands until it is loaded again.
    return orAbort(sent, this.ended) as never;
  }

  /** For a command whose subject, such as a request or a dialog, may have gone by now. */
  tell: (...command: Parameters<Session['send']>) => void = (...command) => {
    this.send(...command).catch(() => {});
  };

  on<Method extends keyof Events>(
    method: Method,
    listener: (event: Events[Method][0], child: ChildId) => void,
  ): void {
    const listeners = this.listeners.get(method) ?? new Set();
    this.listeners.set(method, listeners.add(listener));
  }

  /** Runs `setup` on the tab and its children now, and on each later child before that starts. */
  async onEveryTarget(setup: Setup): Promise<void> {
    this.setups.add(setup);
    await Promise.all([setup(undefined), Promise.allSettled([...this.children].map(setup))]);
  }

  dispatch(method: string, event: unknown, child: ChildId): void {
    for (const listener of this.listeners.get(method) ?? []) listener(event as never, child);
  }

  end(reason: TabLost): void {
    if (sessions.get(this.tabId) === this) sessions.delete(this.tabId);
    this.ending.abort(reason);
  }

  async detach(): Promise<void> {
    this.end(new TabLost('closed'));
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
  }
}
