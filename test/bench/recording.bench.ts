import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { launchExtension } from '../e2e/support/extension';
import { serve } from '../fixtures/server';

const SECONDS = Number(process.argv.find((it) => /^\d+$/.test(it)) ?? 30);
const GOALS = { longestTaskMs: 50, corePercent: 5 };

/** 5,000 elements, of which 50 change ten times a second: enough to make a version at each reading. */
const BOARD = `<!doctype html><table id=board></table><script>
  board.innerHTML = ('<tr>' + '<td>0</td>'.repeat(9)).repeat(500);
  board.style.cssText = 'table-layout:fixed;width:100%';
  const cells = board.querySelectorAll('td');
  let next = 0;
  setInterval(() => {
    for (let count = 0; count < 50; count++) cells[(next += 37) % cells.length].firstChild.data = next % 9973;
  }, 100);
</script>`;

/** The page's main thread, from the browser's own trace. Thread time leaves out waiting for a core. */
async function measure(page: Page) {
  await page.tracing.start({ categories: ['toplevel', 'devtools.timeline'] });
  await sleep(SECONDS * 1000);
  const { traceEvents } = JSON.parse(Buffer.from(await page.tracing.stop()).toString());
  const { pid, tid } = traceEvents.find(
    ({ name, args }) => name === 'FunctionCall' && args.data?.url === page.url(),
  );
  const tasks = traceEvents
    .filter((it) => it.pid === pid && it.tid === tid && it.name.endsWith('RunTask') && it.tdur)
    .map(({ tdur }) => tdur / 1000);
  const busyMs = tasks.reduce((sum, ms) => sum + ms, 0);
  return {
    longestTaskMs: Math.round(Math.max(...tasks)),
    corePercent: Number((busyMs / SECONDS / 10).toFixed(1)),
  };
}

const [ext, server] = await Promise.all([launchExtension(), serve({ '/': BOARD })]);
try {
  const page = await ext.browser.newPage();
  await page.goto(server.url());
  await sleep(1000);
  const alone = await measure(page);

  const tabId = await ext.page.evaluate(
    async (url) => (await chrome.tabs.query({ url }))[0].id,
    'http://*/*',
  );
  const { id } = await ext.send('run.start', { urls: [page.url()], manual: true, tabId });
  const recorded = await measure(page);
  await ext.send('run.stop', { runId: id });
  const { captures } = await ext.waitForRun(id);

  const added = Number((recorded.corePercent - alone.corePercent).toFixed(1));
  console.table({ alone, recorded, goal: GOALS });
  console.log(
    `Recording added ${added}% of a core and kept ${captures.length} versions in ${SECONDS} s.`,
  );
  if (recorded.longestTaskMs > GOALS.longestTaskMs || added > GOALS.corePercent)
    process.exitCode = 1;
} finally {
  await Promise.all([ext.close(), server.close()]);
}
