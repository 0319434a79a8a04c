import { wrap } from './wrap';

const FRAME_EVENTS = /^(animation|transition)(end|start|iteration)$/;

/**
 * Tells the page that it is in view, and notes whether it relies on frames being drawn, which in
 * a hidden tab they are not until the background is asked.
 */
export function watchFrameUse(): () => boolean {
  let isUsed = false;
  const used = (original: (...args: unknown[]) => unknown, args: unknown[]): unknown => {
    isUsed = true;
    return original(...args);
  };
  wrap(window, 'requestAnimationFrame', used);
  wrap(window, 'requestIdleCallback', used);
  wrap(IntersectionObserver.prototype, 'observe', used);
  wrap(ResizeObserver.prototype, 'observe', used);
  wrap(Element.prototype, 'animate', used);
  wrap(Document.prototype, 'startViewTransition', used);
  wrap(EventTarget.prototype, 'addEventListener', (original, args) => {
    if (FRAME_EVENTS.test(String(args[0]))) isUsed = true;
    return original(...args);
  });

  Object.defineProperty(Document.prototype, 'hidden', { get: () => false });
  Object.defineProperty(Document.prototype, 'visibilityState', { get: () => 'visible' });
  wrap(Document.prototype, 'hasFocus', () => true);
  return () => isUsed;
}

/**
 * Background images are asked for when styles are worked out, and fonts when text is laid out,
 * neither of which a hidden tab does by itself. True while a font is on its way.
 */
export function startStyleLoads(): boolean {
  if (document.fonts.size > 0) document.documentElement?.getBoundingClientRect();
  else document.getAnimations();
  return document.fonts.status === 'loading';
}
