import { once } from 'node:events';
import { BrowserClosed } from '../browser-closed';

/** Sends one WebDriver BiDi command, and gives its result. */
export type Send = <Result>(method: string, params: object) => Promise<Result>;

interface Reply {
  id?: number;
  result?: unknown;
  error?: string;
  message?: string;
}

/**
 * A bare session, which hears no events and so costs the tabs nothing. Firefox admits one session
 * at a time: once this is open, nobody else on the machine can command the browser.
 */
export async function openSession(endpoint: string): Promise<Send> {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(`${endpoint}/session`, { maxPayload: 0 });
  const waiting = new Map<number | undefined, (reply?: Reply) => void>();
  let lastId = 0;
  socket.on('message', (data) => {
    const reply: Reply = JSON.parse(String(data));
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    for (const answer of waiting.values()) answer();
  });
  await once(socket, 'open');

  const send: Send = async (method, params) => {
    if (socket.readyState !== WebSocket.OPEN) throw new BrowserClosed();
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    const reply = await new Promise<Reply | undefined>((answer) => waiting.set(id, answer));
    if (!reply) throw new BrowserClosed();
    if (reply.error) throw new Error(`${reply.error}: ${reply.message}`);
    return reply.result as never;
  };
  const unhandledPromptBehavior = { default: 'ignore', beforeUnload: 'ignore', file: 'ignore' };
  await send('session.new', { capabilities: { alwaysMatch: { unhandledPromptBehavior } } });
  return send;
}
