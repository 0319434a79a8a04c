import type { FoundLink } from '../../crawl/link';

export const CONTROLS_KEY = Symbol.for('dragline.controls');

/** Something on a page that answers a click with a script. */
export interface Control {
  /** The same for the same control after a reload, and on other pages that have it. */
  signature: string;
  /** The same for controls of one make, such as the rows of a table. */
  shape: string;
  label: string;
  marks: NonNullable<FoundLink['marks']>;
  /** Its `onclick` attribute or `javascript:` URL. */
  code: string;
  isTab: boolean;
}

/** What the page tried while its writes were held. */
export interface Attempts {
  /** URLs of windows that it would have opened. */
  opened: string[];
  /** URLs of the sockets and workers that it would have sent messages to. */
  messaged: string[];
  /** The latest click wrote into a text that the user would edit. */
  hasEdited: boolean;
}

/** What the background can call in a crawled page's own world. Frames of its origin are included. */
export interface ControlCalls {
  /** The controls that can be seen now. */
  list(): Control[];
  /** False when no such control can be seen. */
  click(signature: string): boolean;
  /**
   * From now until the document goes, it can send no message and change no stored data. Returns
   * how many open sockets that covers.
   */
  hold(allowedSockets: string[]): number;
  takeAttempts(): Attempts;
}
