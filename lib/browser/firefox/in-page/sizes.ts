import { shadowObservers } from './observers';

function entryFor(target: Element): ResizeObserverEntry {
  const style = getComputedStyle(target);
  const [top = 0, right = 0, bottom = 0, left = 0] = ['top', 'right', 'bottom', 'left'].map(
    (side) => Number.parseFloat(style.getPropertyValue(`padding-${side}`)) || 0,
  );
  const width = Math.max(0, target.clientWidth - left - right);
  const height = Math.max(0, target.clientHeight - top - bottom);
  const { offsetWidth = width, offsetHeight = height } = target as Partial<HTMLElement>;
  const content = [{ inlineSize: width, blockSize: height }];
  return {
    target,
    contentRect: new DOMRectReadOnly(left, top, width, height),
    contentBoxSize: content,
    devicePixelContentBoxSize: content,
    borderBoxSize: [{ inlineSize: offsetWidth, blockSize: offsetHeight }],
  };
}

/** By the element and not the entry, since the browser's own entries have fractions of a pixel. */
function stateOf({ target }: ResizeObserverEntry): string {
  return `${target.clientWidth} ${target.clientHeight}`;
}

export function watchSizes(): () => (() => void)[] {
  return shadowObservers('ResizeObserver', { entryFor, stateOf });
}
