import { linkResolver } from '../link-resolver';
import type { Root } from '../roots';
import { Assets } from './assets';
import { DocumentWriter } from './document-writer';
import type { Reference } from './format';
import type { FramePlace } from './frames';

/** What one walk of a document writes and gathers. */
export class CaptureState {
  readonly out = new DocumentWriter(
    document.URL,
    document.baseURI,
    document.characterSet === 'UTF-8' ? undefined : linkResolver(),
  );
  readonly assets = new Assets();
  readonly roots: Root[] = [document];
  readonly secrets: string[] = [];
  /** What is shown, has no URL and could not be kept. */
  readonly missing: string[] = [];
  readonly frames: { reference: Reference; place: FramePlace; tag: string }[] = [];
  /** Images by their blob: URL, to be drawn if that has been revoked. */
  readonly blobImages = new Map<string, HTMLImageElement>();
  /** Each adopted sheet's index among the assets. */
  readonly adopted = new Map<CSSStyleSheet, number>();
  /** The names given to slots that scripts assign, and to the elements in them. */
  readonly slotNames = new Map<Element, string>();
  /** Declarations for the offline layout, of elements that have yet to be written. */
  readonly addedStyles = new Map<Element, string>();

  addStyle(element: Element, css: string): void {
    const earlier = this.addedStyles.get(element);
    this.addedStyles.set(element, earlier ? `${earlier};${css}` : css);
  }
}
