import { heldFileUrl } from '../../export/held-files';
import { downloadUrl } from '../download-url';
import { startExportWorker } from '../export-workers';
import type { BackgroundPlatform } from '../platform';
import { openConnection } from './connection';
import { borrowTab, openCrawlTab } from './crawl-tab';
import { adoptTab } from './recorded-tab';

export const platform: BackgroundPlatform = {
  openTab: openCrawlTab,
  borrowTab,
  adoptTab,
  openConnection,
  // A connection is only listeners here, and those end with the background.
  restoreConnection: async () => {},
  async startWorkers(ports) {
    const workers = ports.map(startExportWorker);
    return () => {
      for (const worker of workers) worker.terminate();
    };
  },
  downloads: {
    async save(file, saving) {
      const url = await heldFileUrl(file);
      // Firefox would give two downloads that begin together the same free name.
      await navigator.locks
        .request('download', { signal: saving.signal }, () => downloadUrl(url, saving))
        .finally(() => URL.revokeObjectURL(url));
    },
  },
};
