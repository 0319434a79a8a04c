import browser, { type Downloads } from 'webextension-polyfill';
import type { Saving } from './downloads';

const EXPLANATIONS: Record<string, string> = {
  FILE_NO_SPACE: 'The disk is full. Free some space and export again.',
  FILE_ACCESS_DENIED: 'The browser may not write to the Downloads folder.',
  USER_CANCELED: 'The download was cancelled in the browser.',
};

/** Waits until a download is whole, has failed or is gone. */
async function endOf(id: number, signal: AbortSignal): Promise<Downloads.DownloadItem | undefined> {
  const { downloads } = browser;
  let wake = () => {};
  const onChange = () => wake();
  downloads.onChanged.addListener(onChange);
  signal.addEventListener('abort', onChange);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      if (signal.aborted) await downloads.cancel(id);
      const [item] = await downloads.search({ id });
      if (item?.state !== 'in_progress') return item;
      await changed;
    }
  } finally {
    downloads.onChanged.removeListener(onChange);
    signal.removeEventListener('abort', onChange);
  }
}

/** Downloads `url` and waits for the end, unless an earlier download of the file succeeds. */
export async function downloadUrl(url: string, saving: Saving): Promise<void> {
  const { downloads } = browser;
  const { path, earlierUrl, signal } = saving;
  const [earlier] = earlierUrl ? await downloads.search({ url: earlierUrl }) : [];
  if (earlier && (await endOf(earlier.id, signal))?.state === 'complete') return;
  await saving.recordUrl(url);
  signal.throwIfAborted();
  const id = await downloads.download({ url, filename: path, conflictAction: 'uniquify' });
  const item = await endOf(id, signal);
  if (item?.state === 'complete') return;
  const cause = item?.error ?? 'USER_CANCELED';
  throw new Error(EXPLANATIONS[cause] ?? `The browser could not save the file (${cause}).`);
}
