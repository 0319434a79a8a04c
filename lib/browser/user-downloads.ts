import browser, { type Downloads } from 'webextension-polyfill';
import type { Download } from './recording';

type Item = Downloads.DownloadItem & { finalUrl?: string };

/** Tells of each download that begins outside private windows. Returns what stops it. */
export function watchDownloads(listener: (download: Download) => void): () => void {
  const { downloads } = browser;
  const open = new Map<number, (end: Awaited<Download['ended']>) => void>();

  async function look({ id }: { id: number }): Promise<void> {
    if (!open.has(id)) return;
    const [item] = await downloads.search({ id });
    if (item?.state === 'in_progress' || item?.paused) return;
    const name = item?.filename.replace(/^.*[/\\]/s, '') ?? '';
    open.get(id)?.({ name, size: item?.state === 'complete' ? item.fileSize : undefined });
    open.delete(id);
  }

  function begin({ id, url, finalUrl = url, referrer = '', incognito }: Item): void {
    if (incognito) return;
    const ended: Download['ended'] = new Promise((resolve) => open.set(id, resolve));
    listener({ url: finalUrl, sources: [url, referrer], ended });
    void look({ id });
  }

  downloads.onCreated.addListener(begin);
  downloads.onChanged.addListener(look);
  return () => {
    downloads.onCreated.removeListener(begin);
    downloads.onChanged.removeListener(look);
    for (const end of open.values()) end({ name: '' });
  };
}
