import type { Page } from 'puppeteer-core';
import { expect, vi } from 'vitest';
import { pageText } from '../../../lib/capture/compare/page-text';
import type { Extension } from './extension';

/** Unlike `expect.poll`, this also works in hooks. */
const eventually = (check: () => Promise<void>) =>
  vi.waitFor(check, { timeout: 90_000, interval: 100 });

export function tabIdOf(ext: Extension, page: Page) {
  return ext.page.evaluate(
    async (url) => (await chrome.tabs.query({})).findLast((tab) => tab.url === url)?.id,
    page.url(),
  );
}

/** Waits for a tab that the extension or a page opens. */
export async function pageAt(ext: Extension, url: string) {
  const page = await (await ext.browser.waitForTarget((it) => it.url() === url)).asPage();
  await page.waitForFunction(() => document.readyState === 'complete');
  return page;
}

/** What a test asks of a manual run. */
export function following(ext: Extension, runId: string) {
  const state = async (page: Page) =>
    ext.send('record.tabState', { tabId: await tabIdOf(ext, page) });
  const read = async (capture) => {
    const snapshot = JSON.parse(String(await ext.body(capture.body)));
    return { ...capture, snapshot, text: pageText(snapshot) };
  };
  const versions = async () => Promise.all((await ext.table('captures', runId)).map(read));
  return {
    runId,
    state,
    versions,
    saved: (page: Page) => eventually(async () => expect(await state(page)).toBe('saved')),
    /** Waits until some version shows `text`. */
    shows: (text: string) =>
      eventually(async () =>
        expect((await versions()).map((it) => it.text).join('\n')).toContain(text),
      ),
    async stop() {
      await ext.send('run.stop', { runId });
      return { ...(await ext.waitForRun(runId)), versions: await versions() };
    },
  };
}

/** Records a tab that is already open, as the popup does. */
export async function recordTab(ext: Extension, page: Page, settings = {}) {
  const tabId = await tabIdOf(ext, page);
  const { id } = await ext.send('run.start', { urls: [page.url()], manual: true, tabId, settings });
  const recording = following(ext, id);
  await recording.saved(page);
  return { ...recording, page, saved: (which = page) => recording.saved(which) };
}

export async function record(ext: Extension, url: string, settings = {}) {
  const page = await ext.browser.newPage();
  await page.goto(url);
  return recordTab(ext, page, settings);
}

/** Leaves nothing of a test that failed midway for the next to wait behind. */
export async function endRecordings(ext: Extension) {
  for (const { id, status } of await ext.send('run.list')) {
    if (['running', 'paused', 'needs-you'].includes(status))
      await ext.send('run.cancel', { runId: id });
  }
  await ext.page.evaluate(async () => {
    const tabs = (await chrome.tabs.query({})).filter((it) =>
      /^http/.test(it.pendingUrl ?? it.url),
    );
    await chrome.tabs.remove(tabs.map(({ id }) => id));
  });
}
