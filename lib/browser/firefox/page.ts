import browser from 'webextension-polyfill';
import type { PagePlatform } from '../platform';
import { unstatedLook } from './unstated-look';

type Host = HTMLElement & { openOrClosedShadowRoot: ShadowRoot | null };

export const platform: PagePlatform = {
  shadowRoot: (element) => (element as Host).openOrClosedShadowRoot,
  frameName: (frame) => String(browser.runtime.getFrameId(frame)),
  unstatedLook,
  stylesSprites: true,
  isProxyShared: false,
  openSidePanel: () => browser.sidebarAction.open(),
};
