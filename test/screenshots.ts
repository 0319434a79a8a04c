// Makes the pictures in docs/images, from a real crawl of Debian's python3.11-doc.
import { mkdirSync } from 'node:fs';
import { enter, openPopup, press, sees } from './e2e/support/controls';
import { launchExtension } from './e2e/support/extension';
import { serveFolder } from './fixtures/server';

const site = await serveFolder('/usr/share/doc/python3.11/html', { latency: 150 });
const ext = await launchExtension({
  args: [`--host-resolver-rules=MAP docs.example 127.0.0.1:${site.port}, MAP * ~NOTFOUND`],
});
const START = 'http://docs.example/c-api/index.html';

async function open(url, width, height, scheme = 'light') {
  const page = await ext.browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.setViewport({ width, height });
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
  await page.goto(url);
  return page;
}

async function save(page, name) {
  await page.mouse.move(0, 0);
  await page.addStyleTag({ content: 'html { scrollbar-width: none }' });
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({
    path: `docs/images/${name}.webp`,
    quality: 88,
    captureBeyondViewport: false,
  });
}

try {
  mkdirSync('docs/images', { recursive: true });
  await open(START, 1100, 720);
  const popup = await openPopup(ext);
  await popup.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'light' }]);
  await press(popup, 'I understand');
  await sees(popup, 'Crawl this site');
  await popup.waitForFunction(() => innerHeight === document.body.offsetHeight);
  await save(popup, 'popup');
  await popup.close();

  const panel = await open(ext.url('sidepanel.html'), 360, 860, 'dark');
  await enter(panel, 'URL', START);
  await press(panel, 'Stay in the directory', 'checkbox');
  await press(panel, 'Start capture');
  await sees(panel, 'Running');
  const [{ id }] = await ext.send('run.list');
  await ext.waitForRun(id, ({ counts }) => counts.captured >= 14);
  await panel.evaluate(() => scrollTo(0, 0));
  await save(panel, 'side-panel');

  const library = await open(ext.url(`library.html#/runs/${id}`), 1100, 860);
  await library.waitForFunction(() => document.querySelectorAll('.live-tabs img').length >= 4);
  await save(library, 'watch');

  await ext.waitForRun(id);
  await library.setViewport({ width: 1100, height: 720 });
  await sees(library, 'Complete');
  await library.waitForSelector('.virtual-list li');
  await save(library, 'library');
} finally {
  await Promise.all([ext.close(), site.close()]);
}
