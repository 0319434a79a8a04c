import { assetOfDataUrl } from './assets';
import type { Asset } from './format';

/** What a canvas shows, unless an image from another origin has made it unreadable. */
export function canvasPicture(canvas: HTMLCanvasElement): Asset | undefined {
  try {
    return assetOfDataUrl(canvas.toDataURL());
  } catch {
    return undefined;
  }
}

/** What an image or a video shows, for one whose source cannot be read again. */
export function drawnPicture(source: HTMLImageElement | HTMLVideoElement): Asset | undefined {
  const canvas = document.createElement('canvas');
  const isImage = source instanceof HTMLImageElement;
  canvas.width = isImage ? source.naturalWidth : source.videoWidth;
  canvas.height = isImage ? source.naturalHeight : source.videoHeight;
  if (canvas.width === 0) return undefined;
  canvas.getContext('2d')?.drawImage(source, 0, 0);
  return canvasPicture(canvas);
}

/** A snapshot travels in one message, which has to stay well under the browser's limit. */
const LARGEST_BLOB = 16 * 1024 * 1024;

/** What a blob: URL holds, unless the page has revoked it. */
export async function readBlob(url: string): Promise<Asset | undefined> {
  const blob = await fetch(url).then(
    (response) => response.blob(),
    () => undefined,
  );
  if (!blob || blob.size > LARGEST_BLOB) return undefined;
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  return assetOfDataUrl(String(reader.result));
}
