/** For content scripts. It throws on any element that is not HTML. */
export function closedShadowRoot(element: HTMLElement): ShadowRoot | null {
  return chrome.dom.openOrClosedShadowRoot(element) ?? null;
}
