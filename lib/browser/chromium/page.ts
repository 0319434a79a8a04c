import type { PagePlatform } from '../platform';

let openOrClosed: typeof chrome.dom.openOrClosedShadowRoot | undefined;

export const platform: PagePlatform = {
  shadowRoot(element) {
    // Looking the function up costs as much as calling it, and it is called for most elements.
    openOrClosed ??= chrome.dom.openOrClosedShadowRoot;
    return openOrClosed(element) ?? null;
  },
  stylesSprites: false,
  isProxyShared: true,
  openSidePanel: (windowId) => chrome.sidePanel.open({ windowId }),
};
