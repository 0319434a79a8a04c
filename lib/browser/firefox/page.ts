import browser from 'webextension-polyfill';
import type { PagePlatform } from '../platform';

type Host = HTMLElement & { openOrClosedShadowRoot: ShadowRoot | null };

export const platform: PagePlatform = {
  shadowRoot: (element) => (element as Host).openOrClosedShadowRoot,
  frameName: (frame) => String(browser.runtime.getFrameId(frame)),
  isProxyShared: false,
  openSidePanel: () => browser.sidebarAction.open(),
};
