import browser from 'webextension-polyfill';
import type { Bytes } from '../../capture/exchange';
import { LARGEST_PICTURE } from '../tab';

/** Runs in the page. */
function pageSize(): number[] {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return [Math.max(scrollWidth, 1), Math.max(scrollHeight, innerHeight)];
}

/** The whole page as PNG. */
export async function fullPageScreenshot(tabId: number): Promise<Bytes> {
  const [measured] = await browser.scripting.executeScript({
    target: { tabId },
    func: pageSize,
    injectImmediately: true,
  });
  const [width = 1, height = 1] = (measured?.result ?? []) as number[];
  const rect = {
    x: 0,
    y: 0,
    width: Math.min(width, LARGEST_PICTURE.width),
    height: Math.min(height, LARGEST_PICTURE.height),
  };
  const dataUrl = await browser.tabs.captureTab(tabId, { format: 'png', rect, scale: 1 });
  return Uint8Array.fromBase64(dataUrl.slice(dataUrl.indexOf(',') + 1));
}
