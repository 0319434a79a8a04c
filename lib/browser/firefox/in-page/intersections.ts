import { shadowObservers } from './observers';

function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot)?.host;
}

function overlap(a: DOMRectReadOnly, b: DOMRectReadOnly): DOMRectReadOnly | undefined {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [width, height] = [Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top];
  return width < 0 || height < 0 ? undefined : new DOMRectReadOnly(left, top, width, height);
}

function boundsOf({ root, rootMargin }: IntersectionObserver): DOMRectReadOnly {
  const { x, y, width, height } =
    root instanceof Element
      ? root.getBoundingClientRect()
      : new DOMRect(0, 0, innerWidth, innerHeight);
  const [top = 0, right = 0, bottom = 0, left = 0] = rootMargin.split(' ').map((margin, side) => {
    const length = Number.parseFloat(margin);
    return margin.endsWith('%') ? (length * (side % 2 ? width : height)) / 100 : length;
  });
  return new DOMRectReadOnly(x - left, y - top, width + left + right, height + top + bottom);
}

/** What is left of `seen` inside the boxes that clip the target. */
function clipped(target: Element, seen: DOMRectReadOnly | undefined, root: Node | null) {
  let rest = seen;
  for (let box = parentOf(target); rest && box && box !== root; box = parentOf(box)) {
    if (box === document.body || box === document.documentElement) break;
    if (getComputedStyle(box).overflow !== 'visible') {
      rest = overlap(rest, box.getBoundingClientRect());
    }
  }
  return rest;
}

function entryFor(target: Element, observer: IntersectionObserver): IntersectionObserverEntry {
  const rootBounds = boundsOf(observer);
  const own = target.getBoundingClientRect();
  const isLaidOut = target.getClientRects().length > 0;
  const seen = isLaidOut ? clipped(target, overlap(own, rootBounds), observer.root) : undefined;
  const area = own.width * own.height;
  const ratio = seen ? (area > 0 ? (seen.width * seen.height) / area : 1) : 0;
  return {
    target,
    time: performance.now(),
    rootBounds,
    boundingClientRect: own,
    intersectionRect: seen ?? new DOMRectReadOnly(),
    intersectionRatio: ratio,
    isIntersecting: seen !== undefined && ratio >= (observer.thresholds[0] ?? 0),
  };
}

function stateOf(entry: IntersectionObserverEntry, { thresholds }: IntersectionObserver): string {
  const passed = thresholds.filter((threshold) => threshold <= entry.intersectionRatio);
  return entry.isIntersecting ? String(passed.length) : 'outside';
}

export function watchIntersections(): () => (() => void)[] {
  return shadowObservers('IntersectionObserver', { entryFor, stateOf });
}
