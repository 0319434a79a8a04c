/** One of the files that an export job holds. */
export interface HeldFileName {
  jobId: string;
  name: string;
}

export interface Saving {
  /** Under Downloads. */
  path: string;
  signal: AbortSignal;
  /** A download outlives a killed worker, and is found again by its URL. */
  recordUrl(url: string): Promise<unknown>;
  /** The URL that was last recorded for this file. */
  earlierUrl?: string;
}

export interface Downloads {
  /**
   * Saves the file beside any namesake, and resolves once it is whole.
   * The browser gives a file its name only then.
   */
  save(file: HeldFileName, saving: Saving): Promise<void>;
}
