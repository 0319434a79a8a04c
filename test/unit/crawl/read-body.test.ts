import { expect, test, vi } from 'vitest';
import { readUpTo } from '../../../lib/crawl/fetch/read-body';
import { PROGRESS_BYTES } from '../../../lib/crawl/progress';

test.each([
  ['a large download reports progress', PROGRESS_BYTES / 4, 5],
  ['a trickle reports none', 10, 0],
])('%s', async (_, chunkBytes, steps) => {
  const chunks = Array.from({ length: 20 }, () => new Uint8Array(chunkBytes));
  const onProgress = vi.fn();
  await readUpTo(ReadableStream.from(chunks), 10 * PROGRESS_BYTES, onProgress);
  expect(onProgress).toHaveBeenCalledTimes(steps);
});
