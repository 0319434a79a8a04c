import type { ProbeReport } from './report';
import { wrap } from './wrap';

/** An endless page is scrolled to its end this many times. */
const MOST_SWEEPS = 20;
const MOST_STEPS = 40;

export interface Scrolling {
  state(): ProbeReport['scrolling'];
  sweep(): Promise<void>;
  rewind(): void;
}

/** Scrolls a page that listens for it, so that content which waits to be seen is loaded. */
export function watchScrolling(): Scrolling {
  const nextFrame = requestAnimationFrame.bind(window);
  const unseen = new Set<Element>();
  /** Each scroller that has a listener, and how far down it has been swept. */
  const scrollers = new Map<EventTarget, number>();
  const origins = new Map<Element, number>();
  let sweeps = 0;
  let isSweeping = false;

  wrap(IntersectionObserver.prototype, 'observe', (original, args) => {
    unseen.add(args[0] as Element);
    return original(...args);
  });
  wrap(IntersectionObserver.prototype, 'unobserve', (original, args) => {
    unseen.delete(args[0] as Element);
    return original(...args);
  });
  const listenedTo = (target: EventTarget): void => {
    const scroller = target instanceof Element && target !== document.body ? target : document;
    if (!scrollers.has(scroller)) scrollers.set(scroller, 0);
  };
  wrap(EventTarget.prototype, 'addEventListener', (original, args, self) => {
    if (args[0] === 'scroll') listenedTo((self ?? window) as EventTarget);
    return original(...args);
  });

  const boxOf = (scroller: EventTarget): Element | null =>
    scroller instanceof Element ? scroller : document.scrollingElement;

  function unswept(): [EventTarget, Element][] {
    if (window.onscroll || document.onscroll || unseen.size > 0) listenedTo(document);
    return [...scrollers].flatMap(([scroller, swept]): [EventTarget, Element][] => {
      const box = boxOf(scroller);
      return box && box.scrollHeight > Math.max(swept, box.clientHeight) ? [[scroller, box]] : [];
    });
  }

  /** Observers and scroll events are delivered after a frame's callbacks, so it takes two. */
  const painted = (): Promise<unknown> =>
    new Promise((resolve) => nextFrame(() => nextFrame(resolve)));

  function noteSeen(): void {
    for (const target of unseen) {
      const { top, bottom } = target.getBoundingClientRect();
      if (top < innerHeight && bottom >= 0) unseen.delete(target);
    }
  }

  async function sweepBox(scroller: EventTarget, box: Element): Promise<void> {
    const from = Math.max(0, (scrollers.get(scroller) ?? 0) - box.clientHeight);
    const end = box.scrollHeight;
    const step = Math.max(box.clientHeight, (end - from) / MOST_STEPS, 1);
    scrollers.set(scroller, end);
    if (!origins.has(box)) origins.set(box, box.scrollTop);
    for (let top = from + step; top < end + step - box.clientHeight; top += step) {
      box.scrollTo({ top, behavior: 'instant' });
      await painted();
      noteSeen();
    }
  }

  async function revealUnseen(): Promise<void> {
    for (let steps = 0; steps < MOST_STEPS; steps += 1) {
      const [target] = unseen;
      if (!target) return;
      unseen.delete(target);
      for (let box = target.parentElement; box; box = box.parentElement) {
        if (box.scrollHeight <= box.clientHeight) continue;
        if (!origins.has(box)) origins.set(box, box.scrollTop);
        listenedTo(box === document.documentElement ? document : box);
      }
      target.scrollIntoView({ behavior: 'instant' });
      await painted();
      noteSeen();
    }
  }

  return {
    state() {
      if (isSweeping) return 'under-way';
      // A lazy image can be fetched without the page's help, but a lazy frame cannot.
      if (sweeps === 0 && window.length > 0) {
        for (const frame of document.querySelectorAll('iframe[loading=lazy]')) unseen.add(frame);
      }
      if (sweeps < MOST_SWEEPS && (unswept().length > 0 || unseen.size > 0)) return 'wanted';
      return sweeps > 0 ? 'done' : 'needless';
    },
    async sweep() {
      isSweeping = true;
      sweeps += 1;
      await painted();
      noteSeen();
      for (const [scroller, box] of unswept()) await sweepBox(scroller, box);
      await revealUnseen();
      isSweeping = false;
    },
    rewind() {
      sweeps = MOST_SWEEPS;
      for (const [box, top] of origins) box.scrollTo({ top, behavior: 'instant' });
    },
  };
}
