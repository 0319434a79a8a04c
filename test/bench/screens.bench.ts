// What the side panel costs while a crawl commits as fast as it can, and with a very long list.
import { enter, press, sees } from '../e2e/support/controls';
import { launchExtension } from '../e2e/support/extension';
import { serve } from '../fixtures/server';

const PAGES = 2000;
const LIST = 50_000;

const site = await serve(({ url }, response) => {
  const first = 10 * Number(/\d+$/.exec(url)?.[0] ?? 0) + 1;
  const links = Array.from({ length: 10 }, (_, n) => first + n).filter((n) => n < PAGES);
  response.end(
    `<title>${url}</title>${links.map((n) => `<a href="/record/${n}">${n}</a>`).join('')}`,
  );
});
const ext = await launchExtension();
try {
  const panel = await ext.browser.newPage();
  await panel.goto(ext.url('sidepanel.html'));
  const session = await panel.createCDPSession();
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const cpuSeconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime')
      .value;

  async function measure(what, work) {
    const [began, cpu] = [performance.now(), await cpuSeconds()];
    await work();
    const [seconds, used] = [(performance.now() - began) / 1000, (await cpuSeconds()) - cpu];
    console.log(
      `${what}: ${seconds.toFixed(1)} s, of which the panel's thread worked ${used.toFixed(2)} s`,
    );
  }

  await press(panel, 'I understand');
  await measure(`Crawl of ${PAGES} pages without rendering`, async () => {
    const { id } = await ext.send('run.start', { urls: [site.url()], settings: { render: false } });
    await ext.waitForRun(id);
    await sees(panel, `${PAGES.toLocaleString('en')} captured`);
  });
  await enter(panel, 'URL', '');
  await measure(`Pasting ${LIST} URLs`, async () => {
    await panel.evaluate((length) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData(
        'text/plain',
        Array.from({ length }, (_, n) => `https://app.test/${n}`).join('\n'),
      );
      document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    }, LIST);
    await sees(panel, `Added ${LIST.toLocaleString('en')} URLs`);
  });
  await enter(panel, 'Exclude', '');
  await measure('Typing 20 letters beside that list', () =>
    panel.keyboard.type('abcdefghijklmnopqrst'),
  );
} finally {
  await Promise.all([ext.close(), site.close()]);
}
