import { Assets } from '../page/snapshot/assets';
import type { FrameReading, FrameSlot } from '../page/snapshot/read-frame';
import type { PageReading } from './reading';

/** An SVG or image file gives an object its size only as that file, and a PDF has no DOM to save. */
function showsDom({ mimeType }: FrameReading, { tag }: FrameSlot): boolean {
  return tag.endsWith('frame') ? mimeType !== 'application/pdf' : mimeType.includes('html');
}

function frameIn(slot: FrameSlot, url: string, frames: FrameReading[]): FrameReading | undefined {
  const own = frames.find(({ place }) => place.token === slot.token);
  if (own) return own;
  // Frames of other origins inside shadow roots all have the same path.
  const path = slot.path.join();
  const there = frames.filter(({ place }) => !place.token && place.path.join() === path);
  return (
    there.find(({ place }) => slot.name !== '' && place.name === slot.name) ??
    there.find(({ document }) => document.url === url) ??
    there[0]
  );
}

/** A blob that could be read has become an asset, and has no URL any more. */
function missingFrom({ missing, document }: FrameReading): string[] {
  const blobs = document.references.filter(
    ({ kind, url }) => kind === 'resource' && url.startsWith('blob:'),
  );
  return [...missing, ...blobs.map(({ url }) => url)];
}

/** Makes one page of its documents, whose references it changes. Frames with no element are dropped. */
export function joinFrames(top: FrameReading, others: FrameReading[]): PageReading {
  const frames = [top];
  let unplaced = others;
  const assets = new Assets();
  for (const frame of frames) {
    const { references } = frame.document;
    const indexes = frame.assets.map((asset) => assets.add(asset));
    for (const reference of indexes.length > 0 ? references : []) {
      if (reference.index !== undefined) reference.index = indexes[reference.index];
    }
    for (const slot of frame.slots) {
      const reference = references[slot.reference];
      const child = reference && frameIn(slot, reference.url, unplaced);
      if (!child) continue;
      unplaced = unplaced.filter((other) => other !== child);
      // A lazy frame that has not loaded is better served by a capture of its address.
      const isUnloaded = child.document.url === 'about:blank' && reference.url.startsWith('http');
      if (showsDom(child, slot) && !isUnloaded) reference.index = frames.push(child) - 1;
    }
  }
  return {
    url: top.document.url,
    title: top.title,
    snapshot: { documents: frames.map(({ document }) => document), assets: assets.list },
    links: frames.flatMap(({ links }) => links),
    secrets: [top, ...others].flatMap(({ secrets }) => secrets),
    missing: [...new Set(frames.flatMap(missingFrom))],
    asksForSignIn: frames.some(({ asksForSignIn }) => asksForSignIn),
  };
}
