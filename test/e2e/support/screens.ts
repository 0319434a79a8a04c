import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'puppeteer-core';
import { expect } from 'vitest';

const LOOKS = [
  { scheme: 'dark', width: 320 },
  { scheme: 'light', width: 1280 },
];
const PICTURED_LOOKS = [{ scheme: 'dark', width: 1280 }, { scheme: 'light', width: 320 }, ...LOOKS];

/**
 * The screen passes axe-core in light and dark and fits 320 px. With DRAGLINE_PICTURES set to a
 * folder, each look is saved there.
 */
export async function checkScreen(page: Page, name: string) {
  const folder = process.env.DRAGLINE_PICTURES;
  if (await page.evaluate('!globalThis.axe')) await page.evaluate(axe.source);
  for (const { scheme, width } of folder ? PICTURED_LOOKS : LOOKS) {
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    await page.setViewport({ width, height: 860 });
    const problems = await page.evaluate(async () => {
      const { violations } = await globalThis.axe.run({
        iframes: false,
        preload: false,
        resultTypes: ['violations'],
      });
      const { scrollWidth, clientWidth } = document.documentElement;
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        ...(scrollWidth > clientWidth ? [`${scrollWidth} px wide`] : []),
      ];
    });
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: join(folder, `${name}-${scheme}-${width}.png`) });
    }
    expect.soft(problems, `${name}, ${scheme}, ${width} px`).toEqual([]);
  }
}
