// Copied beside the installed Crawlee and run there: node crawlee.mjs '<job as JSON>'
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const { url, pages, concurrency, render, browser, out } = JSON.parse(process.argv[2]);
let saved = 0;

const options = {
  // Its pool would otherwise start at one and take many seconds to widen.
  minConcurrency: concurrency,
  maxConcurrency: concurrency,
  maxRequestRetries: 1,
  async requestHandler({ page, body, enqueueLinks, crawler }) {
    const html = render ? await page.content() : body;
    await writeFile(join(out, `${++saved}.html`), html);
    // With `maxRequestsPerCrawl` in its place, CheerioCrawler is five times slower.
    if (saved >= pages) crawler.stop();
    else await enqueueLinks();
  },
};

if (render) {
  const { PlaywrightCrawler } = await import('@crawlee/playwright');
  const launchContext = { launchOptions: { executablePath: browser } };
  await new PlaywrightCrawler({ ...options, launchContext }).run([url]);
} else {
  const { CheerioCrawler } = await import('@crawlee/cheerio');
  await new CheerioCrawler(options).run([url]);
}
