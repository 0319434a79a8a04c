/** The names by which the background reaches the probe in a page's own world. */
export const PROBE_KEY = Symbol.for('dragline.probe');
export const PROBE_CALL = `globalThis[Symbol.for('${PROBE_KEY.description}')]`;
export const PROBE_OPTIONS = 'draglineProbeOptions';

export type ItemsByOrigin = Record<string, Record<string, string>>;

/** What a saved sign-in puts into localStorage. Each `stamp` does so once for an origin. */
export interface StorageSeed {
  stamp: string;
  items: ItemsByOrigin;
}

export interface ProbeOptions {
  closeDialogs: boolean;
  explore?: boolean;
  /** By origin: what a signed-in tab's sessionStorage held, for a tab that starts with none. */
  sessionStorage?: ItemsByOrigin;
  localStorage?: StorageSeed;
}

export interface ProbeRequest {
  /** Answer when the document has loaded, or after this long. */
  waitForLoadMs?: number;
  /** Scroll through the page, if it has content that waits for that. */
  sweep?: boolean;
  /** Return to the top after scrolling. */
  rewind?: boolean;
  /** Leave dialogs and pop-ups to the user. */
  withUser?: boolean;
}

/** Work that a page has scheduled. */
export interface Scheduled {
  /** Tells the same code on different pages. */
  signature: string;
  dueInMs: number;
  delayMs: number;
  /** It has already run several times: a clock, an animation, a poll. */
  isRecurring: boolean;
}

export interface ProbeReport {
  isLoaded: boolean;
  /** It relies on frames being drawn. */
  needsWaking: boolean;
  scheduled: Scheduled[];
  /** Counts DOM changes, those of clocks and animations aside. */
  progress: number;
  quietMs: number;
  /** `empty`: a scripted page that shows nothing yet. `busy`: it says that it is loading. */
  look: 'empty' | 'busy' | 'ready';
  scrolling: 'wanted' | 'under-way' | 'done' | 'needless';
  /** URLs that it tried to open in a window or to download, since the last report. */
  opened: string[];
}
