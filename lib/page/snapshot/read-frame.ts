import { platform } from '#platform/page';
import type { FoundLink } from '../../crawl/link';
import { asksForSignIn, collectLinks } from '../links';
import { CaptureState } from './capture-state';
import { type LinkedSheet, linkedSheets } from './edited-sheets';
import { escapeAttribute } from './escape';
import { writeScriptFonts } from './fonts';
import type { Asset, DocumentSnapshot } from './format';
import { type FramePlace, ownPlace } from './frames';
import { drawnPicture, readBlob } from './pictures';
import { writeAdoptedSheets } from './styles';
import { Walk } from './walk';

/** An element that holds a frame. */
export interface FrameSlot extends FramePlace {
  /** Its index among the document's references. */
  reference: number;
  tag: string;
}

/** What one document says about itself. */
export interface FrameReading {
  document: DocumentSnapshot;
  assets: Asset[];
  mimeType: string;
  title: string;
  place: FramePlace;
  slots: FrameSlot[];
  sheets: LinkedSheet[];
  links: FoundLink[];
  secrets: string[];
  missing: string[];
  asksForSignIn: boolean;
}

/** The doctype that gives the saved page the live one's rendering mode. */
function doctype(): string {
  const quirks = document.compatMode === 'BackCompat';
  const { name, publicId, systemId } = document.doctype ?? {};
  if (name !== 'html' || !publicId) return quirks ? '' : '<!DOCTYPE html>';
  const ids = [publicId, systemId].filter(Boolean).map((id) => `"${escapeAttribute(id ?? '')}"`);
  return `<!DOCTYPE html PUBLIC ${ids.join(' ')}>`;
}

/** An SVG or XML document is saved as HTML, which would give it margins and lose its sheets. */
function writeXmlPreamble({ out }: CaptureState): void {
  out.offline(() => {
    out.write('<style>html,body{margin:0;height:100%}body>svg{display:block}</style>');
    for (const { href, ownerNode } of document.styleSheets) {
      if (!href || !(ownerNode instanceof ProcessingInstruction)) continue;
      out.write('<link rel="stylesheet"');
      out.attribute('link', 'href', href, 'stylesheet');
      out.write('>');
    }
  });
}

/** The parser adds the attributes of a second html tag to those of the first. */
function writeUnstatedLook({ out }: CaptureState, root: HTMLElement): void {
  const { css, language } = platform.unstatedLook?.() ?? {};
  if (language && !root.lang) out.swap('', `<html lang="${language}">`);
  if (css) out.swap('', `<style>${css}</style>`);
}

/** Is told the document's roots, which the walk finds anyway. */
type OnRoots = (roots: CaptureState['roots']) => void;

function walkDocument(onRoots?: OnRoots): CaptureState {
  const state = new CaptureState();
  const root = document.documentElement as Element | null;
  state.out.write(doctype());
  if (root) {
    if (root instanceof HTMLElement) writeUnstatedLook(state, root);
    else writeXmlPreamble(state);
    new Walk(state).run(root);
  }
  writeAdoptedSheets(state, document);
  writeScriptFonts(state);
  onRoots?.(state.roots);
  return state;
}

function readingOf(state: CaptureState): FrameReading {
  const { out, assets, frames, roots, secrets, missing } = state;
  return {
    document: out.toSnapshot(document.characterSet),
    assets: assets.list,
    mimeType: document.contentType,
    title: document.title,
    place: ownPlace(),
    slots: frames.map(({ reference, place, tag }) => ({
      ...place,
      tag,
      reference: out.references.indexOf(reference),
    })),
    sheets: linkedSheets(roots),
    links: collectLinks(roots),
    secrets,
    missing,
    asksForSignIn: asksForSignIn(roots),
  };
}

async function keepBlobs({ out, assets, blobImages }: CaptureState): Promise<void> {
  const indexes = new Map<string, number | undefined>();
  for (const reference of out.references) {
    const { kind, url } = reference;
    if (kind !== 'resource' || !url.startsWith('blob:')) continue;
    if (!indexes.has(url)) {
      const image = blobImages.get(url);
      const asset = (await readBlob(url)) ?? (image && drawnPicture(image));
      indexes.set(url, asset && assets.add(asset));
    }
    const index = indexes.get(url);
    if (index !== undefined) Object.assign(reference, { kind: 'asset', url: '', index });
  }
}

/** Reads this document at once, for when it is about to go away. Blobs take time and are left out. */
export function readFrameNow(onRoots?: OnRoots): FrameReading {
  return readingOf(walkDocument(onRoots));
}

export async function readFrame(onRoots?: OnRoots): Promise<FrameReading> {
  const state = walkDocument(onRoots);
  const reading = readingOf(state);
  await keepBlobs(state);
  return reading;
}

export function readSubframe(): Promise<FrameReading> | undefined {
  return window === window.parent ? undefined : readFrame();
}
