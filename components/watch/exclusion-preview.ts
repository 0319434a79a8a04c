import { compilePatterns } from '../../lib/crawl/patterns';
import { LIVE_ROWS, queuedEntries } from '../run/queries';

const BATCH = 5000;

export interface ExclusionPreview {
  queued: number;
  dropped: number;
  /** The first of the dropped. */
  urls: string[];
}

/** What excluding `pattern` would take out of the queue as it is now. */
export async function previewExclusion(runId: string, pattern: string): Promise<ExclusionPreview> {
  const matches = compilePatterns([pattern]);
  const preview: ExclusionPreview = { queued: 0, dropped: 0, urls: [] };
  for (let after: number | undefined; ; ) {
    const entries = await queuedEntries(runId, after).limit(BATCH).toArray();
    preview.queued += entries.length;
    for (const { url } of entries) {
      if (matches(url) !== undefined && ++preview.dropped <= LIVE_ROWS) preview.urls.push(url);
    }
    if (entries.length < BATCH) return preview;
    after = entries.at(-1)?.order;
  }
}
