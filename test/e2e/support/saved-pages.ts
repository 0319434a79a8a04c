import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import type { Page } from 'puppeteer-core';
import { unpackZip } from '../../fixtures/read-zip';
import type { Extension } from './extension';
import { IN_FIREFOX } from './firefox';

/** Exports a run as a ZIP and unpacks it. */
export async function unzipRun(extension: Extension, runId: string, more = {}) {
  const [zip] = await extension.exportRun(runId, 'zip', more);
  const { folder, lines } = await unpackZip(zip);
  const pathOf = (url: string) => join(folder, lines.findLast((line) => line.url === url).path);
  return { folder, lines, pathOf, urlOf: (url: string) => pathToFileURL(pathOf(url)).href };
}

export async function openViewer(extension: Extension) {
  const tab = await extension.browser.newPage();
  tab.setDefaultTimeout(0);
  await tab.setViewport({ width: 900, height: 600 });
  return tab;
}

export async function pictureOf(tab: Page, url?: string) {
  if (url) await tab.goto(url);
  await tab.evaluate(() => document.fonts.ready);
  return PNG.sync.read(
    Buffer.from(await tab.screenshot({ optimizeForSpeed: IN_FIREFOX ? undefined : true })),
  );
}

export function differingPixels(a: PNG, b: PNG) {
  return pixelmatch(a.data, b.data, undefined, a.width, a.height);
}
