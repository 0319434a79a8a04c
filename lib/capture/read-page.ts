import type { PageLink } from '../browser/tab';
import { orAbort } from '../crawl/wait';
import type { FrameReading } from '../page/snapshot/read-frame';
import { joinFrames } from './join-frames';
import type { PageReading } from './reading';
import { keepSheetEdits } from './sheet-edits';

/** A frame from another site can hang by itself. The page is then saved without its frames. */
const FRAMES_TIMEOUT_MS = 10_000;

async function readSubframes(page: PageLink): Promise<FrameReading[]> {
  const read = () => page.callFrames('readSubframe', []);
  // The call fails as a whole when one frame goes away during it.
  const answers = await read()
    .catch(read)
    .catch(() => []);
  // Frame IDs rise in the order of creation, the best guess for frames that nothing tells apart.
  answers.sort((a, b) => a.frameId - b.frameId);
  await Promise.all(
    answers.map(({ frameId, result }) => result && keepSheetEdits(page, frameId, result)),
  );
  return answers.flatMap(({ result }) => result ?? []);
}

function inTime(frames: Promise<FrameReading[]>): Promise<FrameReading[]> {
  return orAbort(frames, AbortSignal.timeout(FRAMES_TIMEOUT_MS)).catch(() => []);
}

/** Reads a page and all its frames as they stand now. */
export async function readPage(page: PageLink): Promise<PageReading> {
  const top = await page.call('readFrame', []);
  const [frames] = await Promise.all([
    top.slots.length > 0 ? inTime(readSubframes(page)) : [],
    keepSheetEdits(page, 0, top),
  ]);
  return joinFrames(top, frames);
}
