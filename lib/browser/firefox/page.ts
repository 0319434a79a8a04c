import browser from 'webextension-polyfill';
import type { PagePlatform } from '../platform';

type Host = HTMLElement & { openOrClosedShadowRoot: ShadowRoot | null };

export const platform: PagePlatform = {
  shadowRoot: (element) => (element as Host).openOrClosedShadowRoot,
  isProxyShared: false,
  openSidePanel: () => browser.sidebarAction.open(),
};
