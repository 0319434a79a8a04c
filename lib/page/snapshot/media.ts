import type { Asset } from './format';
import { placeOf } from './frames';
import { canvasPicture, drawnPicture } from './pictures';
import { type Candidate, likelyCandidate, parseSrcset } from './srcset';
import type { StartTag } from './start-tag';

function writeAsset({ state }: StartTag, asset: Asset): void {
  state.out.cut({ kind: 'asset', url: '', raw: '', index: state.assets.add(asset) });
}

/** The candidate that the browser chose, and the element that offered it. */
function shownSource(tag: StartTag, image: HTMLImageElement): [Candidate | undefined, Element] {
  const { currentSrc, parentElement } = image;
  const sources =
    parentElement instanceof HTMLPictureElement ? parentElement.querySelectorAll('source') : [];
  for (const owner of [...sources, image]) {
    if (owner instanceof HTMLSourceElement && !matchMedia(owner.media).matches) continue;
    const shown = parseSrcset(owner.srcset).find(
      ({ url }) => tag.state.out.resolve(url) === currentSrc,
    );
    if (shown) return [shown, owner];
  }
  return [currentSrc ? undefined : likelyCandidate(image.srcset, tag.attributes.get('src')), image];
}

export function describeImage(tag: StartTag, image: HTMLImageElement): void {
  const { out, blobImages } = tag.state;
  if (image.currentSrc.startsWith('blob:')) blobImages.set(image.currentSrc, image);
  if (!image.srcset && !(image.parentElement instanceof HTMLPictureElement)) {
    // After pushState a relative address no longer leads to the file that is shown.
    if (image.currentSrc && image.currentSrc !== image.src) tag.override('src', image.currentSrc);
    return;
  }
  const [candidate, owner] = shownSource(tag, image);
  if (!candidate) return;
  tag.rawOnly.add('src');
  tag.additions.push(() => out.imageSource(candidate, owner.getAttribute('sizes')));
  for (const name of owner === image ? [] : ['width', 'height']) {
    const size = owner.getAttribute(name);
    if (size) tag.override(name, size);
  }
}

export function describeCanvas(tag: StartTag, canvas: HTMLCanvasElement): void {
  const picture = canvasPicture(canvas);
  const { out, missing } = tag.state;
  if (!picture) {
    const { id, width, height } = canvas;
    if (width * height > 0) missing.push(`canvas${id && `#${id}`} (${width} × ${height})`);
    return;
  }
  tag.styles.push(() => {
    // A canvas shows its background where scripts could run, and its content in a sandbox.
    for (const property of ['background-image', 'content']) {
      out.write(`${property}:url(`);
      writeAsset(tag, picture);
      out.write(')!important;');
    }
    out.write(
      'background-size:100% 100%;background-origin:content-box;background-repeat:no-repeat',
    );
  });
}

/** A video that a script feeds has no file to save, so its current picture becomes its poster. */
export function describeVideo(tag: StartTag, video: HTMLVideoElement): void {
  const isFed = video.srcObject !== null || video.currentSrc.startsWith('blob:');
  const picture = isFed && video.readyState >= video.HAVE_CURRENT_DATA && drawnPicture(video);
  if (!picture) return;
  tag.rawOnly.add('poster');
  tag.additions.push(() => {
    tag.state.out.write(' poster="');
    writeAsset(tag, picture);
    tag.state.out.write('"');
  });
}

export function describeSource(tag: StartTag, source: HTMLSourceElement): void {
  const player = source.parentElement;
  const playing = player instanceof HTMLMediaElement && player.currentSrc;
  if (playing && playing !== source.src) tag.rawOnly.add('src');
}

export function describeFrame(tag: StartTag, element: Element): void {
  const { out, frames } = tag.state;
  const name = tag.name === 'object' ? 'data' : 'src';
  const address = tag.attributes.get(name) ?? '';
  // An object without data shows its children.
  if (name === 'data' && address === '') return;
  tag.rawOnly.add(name);
  tag.additions.push(() => {
    out.attribute(tag.name, name, address);
    const reference = out.references.at(-2);
    if (reference) frames.push({ reference, place: placeOf(element), tag: tag.name });
  });
}
