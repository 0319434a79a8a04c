let openOrClosed: typeof chrome.dom.openOrClosedShadowRoot | undefined;

/** For content scripts. It throws on any element that is not HTML. */
export function closedShadowRoot(element: HTMLElement): ShadowRoot | null {
  // Looking the function up costs as much as calling it, and it is called for most elements.
  openOrClosed ??= chrome.dom.openOrClosedShadowRoot;
  return openOrClosed(element) ?? null;
}
