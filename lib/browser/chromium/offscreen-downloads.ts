import { send } from '../../protocol/transport';
import { downloadUrl } from '../download-url';
import type { Downloads } from '../downloads';

/** A service worker cannot make a blob: URL, so a hidden document makes it and keeps it alive. */
export const offscreenDownloads: Downloads = {
  // One at a time, because an extension has only one such document.
  save: (file, path, signal) =>
    navigator.locks.request('offscreen-document', { signal }, async () => {
      // A killed worker leaves its document behind.
      if (!(await chrome.offscreen.hasDocument())) {
        await chrome.offscreen.createDocument({
          url: '/offscreen.html',
          reasons: ['BLOBS'],
          justification: 'Hands a finished export to the browser as a download.',
        });
      }
      try {
        await downloadUrl(await send('offscreen.fileUrl', file), path, signal);
      } finally {
        await chrome.offscreen.closeDocument();
      }
    }),
};
