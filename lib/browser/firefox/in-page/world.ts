import { CONTROLS_KEY } from '../../../page/controls/control';
import { offeredByFrames } from '../../../page/own-frames';
import { installProbe } from '../../../page/probe/probe';
import { PROBE_KEY, type ProbeReport } from '../../../page/probe/report';
import { noteInstances } from '../../../page/probe/wrap';
import { WORLD_KEY, type WorldCalls } from './calls';
import { announceDialogs } from './dialogs';
import { takeOverFrames } from './frame-clock';
import { type AwaitedRequest, type Loaded, listLoaded, watchRequests } from './requests';

type Call = (...args: unknown[]) => never;
type Own = WorldCalls & { draw(): Promise<void>; awaited(): AwaitedRequest[]; loaded(): Loaded[] };

const globals = window as unknown as Record<symbol, Call & Record<string, Call>>;

const sameOriginWorlds = (): Own[] => offeredByFrames(WORLD_KEY);

function noteClosedSockets(closed: string[]): void {
  window.WebSocket = noteInstances(WebSocket, (socket) =>
    socket.addEventListener('close', () => closed.push(socket.url)),
  );
}

/** Offers the probe to the background, with what it needs to work in one of Firefox's hidden tabs. */
export function offerWorld(): void {
  if (WORLD_KEY in window) return;
  const closedSockets: string[] = [];
  const isForeign = (): boolean => window !== top && !window.frameElement;
  let drawFrames: (() => Promise<void>) | undefined;
  let awaited = (): AwaitedRequest[] => [];

  const world: Own = {
    install(options, userAgent) {
      if (drawFrames) return true;
      drawFrames = takeOverFrames();
      awaited = watchRequests();
      if (options.explore) noteClosedSockets(closedSockets);
      if (!options.closeDialogs) announceDialogs();
      if (userAgent) {
        Object.defineProperty(Navigator.prototype, 'userAgent', { get: () => userAgent });
      }
      installProbe(options);
      return true;
    },
    async draw() {
      await Promise.all([drawFrames?.(), ...sameOriginWorlds().map((frame) => frame.draw())]);
    },
    awaited: () => [...awaited(), ...sameOriginWorlds().flatMap((frame) => frame.awaited())],
    loaded: () => [...listLoaded(), ...sameOriginWorlds().flatMap((frame) => frame.loaded())],
    async probe(request) {
      await world.draw();
      const report: ProbeReport = await (globals[PROBE_KEY] as Call)(request);
      return { ...report, awaited: world.awaited(), loaded: world.loaded() };
    },
    controls: (name, args) => ({
      value: globals[CONTROLS_KEY]?.[name]?.(...args),
      closedSockets: closedSockets.splice(0),
    }),
    async tickIfForeign(withUser) {
      if (isForeign()) await world.probe({ withUser });
    },
    holdIfForeign() {
      if (isForeign()) world.controls('hold', [[]]);
    },
  };
  Object.defineProperty(window, WORLD_KEY, { value: world });
}
