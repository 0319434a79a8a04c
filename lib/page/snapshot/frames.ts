import { platform } from '#platform/page';

/** Where a frame stands in the tab, as both it and its parent can work out without a message. */
export interface FramePlace {
  /** Its index among its parent's frames, at each level. Frames in shadow roots have none: -1. */
  path: number[];
  /** Names its element. A frame of another origin cannot reach that. */
  token?: string;
  name: string;
}

const TOKEN = Symbol.for('dragline.frame');

/** Properties that a content script sets on an element are invisible to the page. */
function tokenOf(element: Element): string {
  const marked = element as Element & { [TOKEN]?: string };
  marked[TOKEN] ??= Math.random().toString(36);
  return marked[TOKEN];
}

function indexIn(parent: Window, child: Window | null | undefined): number {
  for (let index = 0; index < parent.length; index++) if (parent[index] === child) return index;
  return -1;
}

function pathOf(frame: Window): number[] {
  return frame === frame.parent ? [] : [...pathOf(frame.parent), indexIn(frame.parent, frame)];
}

export function ownPlace(): FramePlace {
  const { frameElement, name } = window;
  const token = platform.frameName?.(window) ?? (frameElement ? tokenOf(frameElement) : undefined);
  return { path: pathOf(window), name, token };
}

export function placeOf(element: Element & { contentWindow?: Window | null }): FramePlace {
  return {
    path: [...pathOf(window), indexIn(window, element.contentWindow)],
    token: platform.frameName?.(element) ?? tokenOf(element),
    name: element.getAttribute('name') ?? '',
  };
}
