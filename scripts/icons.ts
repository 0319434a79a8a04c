// Draws public/icon.svg at the sizes that the manifest needs, since Chromium takes no SVG there.
import { mkdirSync, readFileSync } from 'node:fs';
import puppeteer from 'puppeteer-core';
import { findChromium } from '../cli/browser/find';

const browser = await puppeteer.launch({
  executablePath: await findChromium(),
  args: ['--no-sandbox'],
});
const page = await browser.newPage();
await page.setContent(
  `<style>body { margin: 0 } svg { display: block }</style>${readFileSync('public/icon.svg')}`,
);
mkdirSync('public/icon', { recursive: true });
for (const size of [16, 32, 48, 128]) {
  await page.setViewport({ width: size, height: size });
  await page.screenshot({ path: `public/icon/${size}.png`, omitBackground: true });
}
await browser.close();
