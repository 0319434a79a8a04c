import { wrap } from './wrap';

/** By then a navigation that the browser has not reported was called off. */
const REPORTED_WITHIN_MS = 1000;

/**
 * A form that a page sends as it loads, as a sign-on server's does, leaves in a later task. Until
 * the browser reports that navigation, the page would pass for the end of the journey.
 */
export function watchLeaving(): () => boolean {
  const now = performance.now.bind(performance);
  let sentAt = Number.NEGATIVE_INFINITY;
  wrap(HTMLFormElement.prototype, 'submit', (original, args) => {
    sentAt = now();
    return original(...args);
  });
  window.addEventListener('submit', ({ defaultPrevented }) => {
    if (!defaultPrevented) sentAt = now();
  });
  return () => now() - sentAt < REPORTED_WITHIN_MS;
}
