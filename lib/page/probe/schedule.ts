import type { Scheduled } from './report';
import { noteInstances, wrap } from './wrap';

const RECURRING_AFTER_RUNS = 3;
/** Below this a timer's call site is not worth the cost of a stack trace. */
const TRACED_DELAY_MS = 100;
const FIRST_MESSAGE_MS = 2000;
/** A hidden tab gets round to its timers once a second. */
const THROTTLED_MS = 1000;
const MOST_CAUGHT_UP = 50;

interface Task {
  signature: string;
  delayMs: number;
  dueAt: number;
  /** Runs it in the browser's stead. */
  run?(): void;
  /** When to stop waiting for what cannot report that it has happened. */
  expiresAt?: number;
}

export interface Schedule {
  outstanding(): Scheduled[];
  /** Runs the timers that are due, which the browser holds back in a hidden tab. */
  catchUp(): Promise<void>;
}

const SCHEDULERS = [
  { start: 'setTimeout', cancel: 'clearTimeout', pool: 'timer' },
  { start: 'setInterval', cancel: 'clearInterval', pool: 'timer' },
  { start: 'requestAnimationFrame', cancel: 'cancelAnimationFrame', pool: 'frame' },
  { start: 'requestIdleCallback', cancel: 'cancelIdleCallback', pool: 'idle' },
] as const;

const now = performance.now.bind(performance);

function signatureOf(callback: unknown, delayMs: number): string {
  const site = delayMs >= TRACED_DELAY_MS ? String(new Error().stack) : '';
  const frames = site.replaceAll(location.href, '').split('\n').slice(1, 8).join('');
  return `${delayMs} ${String(callback).slice(0, 200)} ${frames}`;
}

/** Messages are not throttled, so this is a way to begin a new task at once. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

/** Notes the timers, frames, idle callbacks and awaited messages that a page has outstanding. */
export function watchSchedule(): Schedule {
  const tasks = new Map<unknown, Task>();
  const runs = new Map<string, number>();
  const countRun = ({ signature }: Task): unknown =>
    runs.set(signature, (runs.get(signature) ?? 0) + 1);

  for (const { start, cancel, pool } of SCHEDULERS) {
    wrap(window, start, (original, [callback, ...rest]) => {
      const delayMs = pool === 'timer' ? Math.max(0, Number(rest[0]) || 0) : 0;
      const task: Task = {
        signature: signatureOf(callback, delayMs),
        delayMs,
        dueAt: now() + delayMs,
      };
      const fire = (...args: unknown[]): void => {
        // Of the browser and `catchUp`, whichever comes second has nothing to do.
        if (!tasks.has(key) || (start === 'setInterval' && task.dueAt - now() > delayMs / 2))
          return;
        countRun(task);
        if (start === 'setInterval') task.dueAt = now() + delayMs;
        else tasks.delete(key);
        Reflect.apply(callback as () => void, window, args);
      };
      const isCode = typeof callback !== 'function';
      const id = original(isCode ? callback : fire, ...rest);
      const key = `${pool}${id}`;
      if (isCode) task.expiresAt = task.dueAt + THROTTLED_MS;
      else if (pool === 'timer') task.run = () => fire(...rest.slice(1));
      tasks.set(key, task);
      return id;
    });
    wrap(window, cancel, (original, [id]) => {
      tasks.delete(`${pool}${Number(id)}`);
      return original(id);
    });
  }

  const awaitMessage = (channel: EventTarget, signature: string): void => {
    const dueAt = now() + FIRST_MESSAGE_MS;
    const task = { signature, delayMs: FIRST_MESSAGE_MS, dueAt, expiresAt: dueAt };
    tasks.set(channel, task);
    const heard = (): unknown =>
      tasks.get(channel) === task && tasks.delete(channel) && countRun(task);
    channel.addEventListener('message', heard, { once: true });
  };
  for (const name of ['WebSocket', 'EventSource', 'Worker'] as const) {
    window[name] = noteInstances(window[name], (channel) => awaitMessage(channel, name)) as never;
  }
  wrap(WebSocket.prototype, 'send', (original, args, socket) => {
    awaitMessage(socket as WebSocket, 'WebSocket reply');
    return original(...args);
  });

  function earliestDue(): Task | undefined {
    let earliest: Task | undefined;
    for (const task of tasks.values()) {
      // Firefox's clock moves by whole milliseconds, so a timer is often due just now.
      const isSooner = earliest ? task.dueAt < earliest.dueAt : task.dueAt <= now();
      if (task.run && isSooner) earliest = task;
    }
    return earliest;
  }

  return {
    outstanding() {
      for (const [key, { expiresAt }] of tasks)
        if (expiresAt && expiresAt < now()) tasks.delete(key);
      return Array.from(tasks.values(), ({ signature, delayMs, dueAt }) => ({
        signature,
        delayMs,
        dueInMs: dueAt - now(),
        isRecurring: (runs.get(signature) ?? 0) >= RECURRING_AFTER_RUNS,
      }));
    },
    async catchUp() {
      for (let count = 0; count < MOST_CAUGHT_UP && earliestDue(); count += 1) {
        try {
          earliestDue()?.run?.();
        } catch (error) {
          reportError(error);
        }
        await nextTask();
      }
    },
  };
}
