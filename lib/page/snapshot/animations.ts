import type { Root } from '../roots';

const TIMING = new Set(['offset', 'computedOffset', 'easing', 'composite']);

const cssName = (key: string): string =>
  key.startsWith('--')
    ? key
    : key
        .replace(/^css/, '')
        .replace(/(?!^)[A-Z]/g, '-$&')
        .toLowerCase();

/** What an animation holds its element at, or will once it ends. */
function heldValues(animation: Animation, effect: KeyframeEffect, target: Element): string {
  const last: Keyframe = effect.getKeyframes().at(-1) ?? {};
  const now = animation.playState === 'running' ? undefined : getComputedStyle(target);
  return Object.keys(last)
    .filter((key) => !TIMING.has(key))
    .map((key) => `${cssName(key)}:${now?.getPropertyValue(cssName(key)) ?? last[key]}`)
    .join(';');
}

/**
 * The styles that scripts' animations leave behind. Content that starts invisible and is faded in
 * by `animate()` would otherwise stay invisible. Those of stylesheets play again by themselves.
 */
export function* animatedLooks(root: Root): Generator<[target: Element, css: string]> {
  for (const animation of root.getAnimations()) {
    const { effect } = animation;
    if (animation instanceof CSSAnimation || animation instanceof CSSTransition) continue;
    if (!(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) continue;
    const { fill, iterations } = effect.getTiming();
    if ((fill === 'forwards' || fill === 'both') && Number.isFinite(iterations)) {
      yield [effect.target, heldValues(animation, effect, effect.target)];
    }
  }
}
