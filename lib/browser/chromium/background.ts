import type { BackgroundPlatform } from '../platform';
import { openConnection, restoreConnection } from './connection';
import { borrowTab, openCrawlTab } from './crawl-tab';
import { offscreenDownloads, startOffscreenWorkers } from './offscreen';
import { adoptTab } from './recorded-tab';

export const platform: BackgroundPlatform = {
  openTab: openCrawlTab,
  borrowTab,
  adoptTab,
  openConnection,
  restoreConnection,
  downloads: offscreenDownloads,
  startWorkers: startOffscreenWorkers,
};
