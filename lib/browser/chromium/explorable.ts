import { CONTROLS_KEY } from '../../page/controls/control';
import type { Explorable } from '../write-block';
import { kindOf, requestSide } from './exchanges';
import { Gate, isResponse } from './gate';
import type { ChildId, Session } from './session';
import type { DebuggerTraffic } from './traffic';

const CONTROLS = `globalThis[Symbol.for('${CONTROLS_KEY.description}')]`;
/** For a frame in another process; and for a worker, which has no probe and no other way out. */
const HOLD_CHILD = `${CONTROLS}?.hold([]); if (!globalThis.document) WebSocket.prototype.send = () => {};`;

function watchSockets(session: Session): () => string[] {
  const sockets = new Map<string, { url: string; child: ChildId }>();
  session.on('Network.webSocketCreated', ({ requestId, url }, child) =>
    sockets.set(requestId, { url, child }),
  );
  session.on('Network.webTransportCreated', ({ transportId, url }, child) =>
    sockets.set(transportId, { url, child }),
  );
  session.on('Network.webSocketClosed', ({ requestId }) => sockets.delete(requestId));
  session.on('Network.webTransportClosed', ({ transportId }) => sockets.delete(transportId));
  session.on(
    'Page.frameNavigated',
    ({ frame }, child) => child || frame.parentId || sockets.clear(),
  );
  session.on('Target.detachedFromTarget', ({ sessionId }) => {
    for (const [id, { child }] of sockets) if (child === sessionId) sockets.delete(id);
  });
  return () => [...sockets.values()].map(({ url }) => url);
}

export function explorable(session: Session, traffic: DebuggerTraffic): Explorable {
  let isBlocking = false;
  // What a site's service worker relays never passes the gate.
  const applyBlock = (child: ChildId): Promise<unknown> =>
    Promise.all([
      session.send('Network.setBypassServiceWorker', { bypass: isBlocking }, child),
      child && isBlocking && session.send('Runtime.evaluate', { expression: HOLD_CHILD }, child),
    ]);

  return {
    openSockets: watchSockets(session),

    async callControls(name, args) {
      const expression = `${CONTROLS}.${name}(...${JSON.stringify(args)})`;
      const answer = await session.send('Runtime.evaluate', { expression, returnByValue: true });
      const { exceptionDetails: problem, result } = answer;
      if (problem) throw new Error(problem.exception?.description?.split('\n')[0] ?? problem.text);
      return result.value;
    },

    async blockRequests(mayPass) {
      const gate = Gate.of(session);
      const removeRule = await gate.add({
        patterns: [{ urlPattern: '*' }],
        handle(paused, child) {
          if (isResponse(paused)) return false;
          const { request, resourceType, frameId } = paused;
          const isTopDocument = resourceType === 'Document' && traffic.isTopFrame(frameId);
          const url = request.url + (request.urlFragment ?? '');
          const outgoing = {
            ...requestSide(request),
            url,
            kind: kindOf(resourceType),
            isTopDocument,
          };
          if (mayPass(outgoing)) return false;
          gate.refuse(paused, child);
          return true;
        },
      });
      isBlocking = true;
      await session.onEveryTarget(applyBlock);
      return async () => {
        isBlocking = false;
        await Promise.all([removeRule(), session.onEveryTarget(applyBlock)]);
      };
    },
  };
}
