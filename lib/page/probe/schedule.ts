import type { Scheduled } from './report';
import { wrap } from './wrap';

const RECURRING_AFTER_RUNS = 3;
/** Below this a timer's call site is not worth the cost of a stack trace. */
const TRACED_DELAY_MS = 100;
const FIRST_MESSAGE_MS = 2000;

interface Task {
  signature: string;
  delayMs: number;
  dueAt: number;
}

const SCHEDULERS = [
  { start: 'setTimeout', cancel: 'clearTimeout', pool: 'timer' },
  { start: 'setInterval', cancel: 'clearInterval', pool: 'timer' },
  { start: 'requestAnimationFrame', cancel: 'cancelAnimationFrame', pool: 'frame' },
  { start: 'requestIdleCallback', cancel: 'cancelIdleCallback', pool: 'idle' },
] as const;

function signatureOf(callback: unknown, delayMs: number): string {
  const site = delayMs >= TRACED_DELAY_MS ? (new Error().stack ?? '') : '';
  const frames = site.replaceAll(location.href, '').split('\n').slice(1, 8).join('');
  return `${delayMs} ${String(callback).slice(0, 200)} ${frames}`;
}

/** Notes the timers, frames, idle callbacks and awaited messages that a page has outstanding. */
export function watchSchedule(): () => Scheduled[] {
  const tasks = new Map<unknown, Task>();
  const runs = new Map<string, number>();
  const now = performance.now.bind(performance);
  const countRun = ({ signature }: Task): unknown =>
    runs.set(signature, (runs.get(signature) ?? 0) + 1);

  for (const { start, cancel, pool } of SCHEDULERS) {
    wrap(window, start, (original, [callback, ...rest]) => {
      const delayMs = pool === 'timer' ? Math.max(0, Number(rest[0]) || 0) : 0;
      const task = { signature: signatureOf(callback, delayMs), delayMs, dueAt: now() + delayMs };
      const ran = (): void => {
        countRun(task);
        if (start === 'setInterval') task.dueAt = now() + delayMs;
        else tasks.delete(`${pool}${id}`);
      };
      const id = original(
        typeof callback === 'function'
          ? function (this: unknown, ...args: unknown[]): unknown {
              ran();
              return Reflect.apply(callback, this, args);
            }
          : callback,
        ...rest,
      );
      tasks.set(`${pool}${id}`, task);
      return id;
    });
    wrap(window, cancel, (original, [id]) => {
      tasks.delete(`${pool}${id}`);
      return original(id);
    });
  }

  const awaitMessage = (channel: EventTarget, signature: string): void => {
    const task = { signature, delayMs: FIRST_MESSAGE_MS, dueAt: now() + FIRST_MESSAGE_MS };
    tasks.set(channel, task);
    const heard = (): unknown =>
      tasks.get(channel) === task && tasks.delete(channel) && countRun(task);
    channel.addEventListener('message', heard, { once: true });
  };
  for (const name of ['WebSocket', 'EventSource', 'Worker'] as const) {
    window[name] = new Proxy(window[name], {
      construct(original, args, target) {
        const channel = Reflect.construct(original, args, target) as EventTarget;
        awaitMessage(channel, name);
        return channel;
      },
    }) as never;
  }
  wrap(WebSocket.prototype, 'send', (original, args, socket) => {
    awaitMessage(socket as WebSocket, 'WebSocket reply');
    return original(...args);
  });

  return () => {
    const scheduled: Scheduled[] = [];
    for (const [key, { signature, delayMs, dueAt }] of tasks) {
      // A message may never come, and a timer given as text cannot say that it has run.
      if (now() - dueAt > (typeof key === 'string' ? 1000 : 0) && delayMs > 0) tasks.delete(key);
      const isRecurring = (runs.get(signature) ?? 0) >= RECURRING_AFTER_RUNS;
      scheduled.push({ signature, delayMs, dueInMs: dueAt - now(), isRecurring });
    }
    return scheduled;
  };
}
