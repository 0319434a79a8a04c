import { nextTask } from '../../../page/probe/schedule';
import { wrap } from '../../../page/probe/wrap';
import { watchIntersections } from './intersections';
import { watchSizes } from './sizes';

/** For each look that the crawler takes. */
const MOST_FRAMES = 8;
const IDLE_MS = 10;

type Callback = (argument: unknown) => void;

function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    reportError(error);
  }
}

/** Returns the callbacks that are waiting, and what runs them in the browser's stead. */
function takeOver(
  start: 'requestAnimationFrame' | 'requestIdleCallback',
  cancel: 'cancelAnimationFrame' | 'cancelIdleCallback',
): { waiting: Map<unknown, Callback>; run(argument: unknown): void } {
  const waiting = new Map<unknown, Callback>();
  const callOff = window[cancel].bind(window);
  wrap(window, start, (original, [callback, ...rest]) => {
    const fire: Callback = (argument) => {
      if (waiting.delete(id)) (callback as Callback)(argument);
    };
    const id = original(typeof callback === 'function' ? fire : callback, ...rest);
    waiting.set(id, fire);
    return id;
  });
  wrap(window, cancel, (original, [id]) => {
    waiting.delete(Number(id));
    return original(id);
  });
  return {
    waiting,
    run(argument) {
      for (const [id, fire] of [...waiting]) {
        callOff(id as number);
        attempt(() => fire(argument));
      }
    },
  };
}

/** Returns what sends the scroll events that scripted scrolling has earned. */
function watchScrolls(): () => void {
  const scrolled = new Set<Element>();
  wrap(Element.prototype, 'scrollTo', (original, args, box) => {
    scrolled.add(box as Element);
    return original(...args);
  });
  wrap(Element.prototype, 'scrollIntoView', (original, args, target) => {
    for (let box = (target as Element).parentElement; box; box = box.parentElement) {
      if (box.scrollHeight > box.clientHeight) scrolled.add(box);
    }
    return original(...args);
  });
  return () => {
    const boxes = [...scrolled];
    scrolled.clear();
    for (const box of boxes) {
      const bubbles = box === document.scrollingElement;
      (bubbles ? document : box).dispatchEvent(new Event('scroll', { bubbles }));
    }
  };
}

/**
 * A hidden Firefox tab draws a frame once a second or less, and no extension can wake it. Returns
 * what does a frame's work instead: scroll events, animation frames, observers, idle callbacks.
 */
export function takeOverFrames(): () => Promise<void> {
  const now = performance.now.bind(performance);
  const frames = takeOver('requestAnimationFrame', 'cancelAnimationFrame');
  const idle = takeOver('requestIdleCallback', 'cancelIdleCallback');
  const sendScrolls = watchScrolls();
  const observe = [watchSizes(), watchIntersections()];

  return async () => {
    // The browser would not draw this early either, and measuring would force a layout.
    if (document.readyState === 'loading') return;
    for (let count = 0; count < MOST_FRAMES; count += 1) {
      sendScrolls();
      frames.run(now());
      for (const deliver of observe) for (const step of deliver()) attempt(step);
      const idleUntil = now() + IDLE_MS;
      idle.run({ didTimeout: false, timeRemaining: () => Math.max(0, idleUntil - now()) });
      await nextTask();
      if (frames.waiting.size + idle.waiting.size === 0) return;
    }
  };
}
