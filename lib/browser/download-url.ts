import browser from 'webextension-polyfill';

const EXPLANATIONS: Record<string, string> = {
  FILE_NO_SPACE: 'The disk is full. Free some space and export again.',
  FILE_ACCESS_DENIED: 'The browser may not write to the Downloads folder.',
  USER_CANCELED: 'The download was cancelled in the browser.',
};

/** Downloads `url` to `path` under Downloads, and waits for the end. */
export async function downloadUrl(url: string, path: string, signal: AbortSignal): Promise<void> {
  const { downloads } = browser;
  signal.throwIfAborted();
  const id = await downloads.download({ url, filename: path, conflictAction: 'uniquify' });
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
      if (item?.state === 'complete') return;
      if (item?.state !== 'in_progress') {
        const cause = item?.error ?? 'USER_CANCELED';
        throw new Error(EXPLANATIONS[cause] ?? `The browser could not save the file (${cause}).`);
      }
      await changed;
    }
  } finally {
    downloads.onChanged.removeListener(onChange);
    signal.removeEventListener('abort', onChange);
  }
}
