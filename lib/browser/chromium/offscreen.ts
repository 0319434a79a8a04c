import { send } from '../../protocol/transport';
import { downloadUrl } from '../download-url';
import type { Downloads } from '../downloads';
import type { StartWorkers } from '../export-workers';

const PATH = '/offscreen.html';
let users = 0;

/** An extension has only one such document, so its users share it. Resolves to a way to leave it. */
async function enterDocument(): Promise<() => Promise<void>> {
  const inTurn = (step: () => Promise<void>) => navigator.locks.request('offscreen-document', step);
  await inTurn(async () => {
    // A killed background leaves its document behind.
    if (users === 0 && (await chrome.offscreen.hasDocument())) {
      await chrome.offscreen.closeDocument();
    }
    if (users === 0) {
      await chrome.offscreen.createDocument({
        url: PATH,
        reasons: ['BLOBS', 'WORKERS'],
        justification: 'Writes an export on several cores, and hands it over as a download.',
      });
    }
    users++;
  });
  return () =>
    inTurn(async () => {
      if (--users === 0) await chrome.offscreen.closeDocument();
    });
}

/** A service worker cannot make a blob: URL, so a hidden document makes it and keeps it alive. */
export const offscreenDownloads: Downloads = {
  // One at a time, so that each gets a free name.
  save: (file, saving) =>
    navigator.locks.request('download', { signal: saving.signal }, async () => {
      const leave = await enterDocument();
      try {
        await downloadUrl(await send('offscreen.fileUrl', file), saving);
      } finally {
        await leave();
      }
    }),
};

declare const clients: { matchAll(options: object): Promise<(MessagePort & { url: string })[]> };

/** Nor can it start a worker. Extension messages carry no ports, so these go as a page's would. */
export const startOffscreenWorkers: StartWorkers = async (ports) => {
  const leave = await enterDocument();
  const pages = await clients.matchAll({ includeUncontrolled: true });
  const page = pages.find(({ url }) => url === chrome.runtime.getURL(PATH));
  if (page) {
    page.postMessage(null, ports);
    return leave;
  }
  await leave();
  throw new Error('The browser did not open the page that helps with an export.');
};
