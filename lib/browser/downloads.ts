/** One of the files that an export job holds. */
export interface HeldFileName {
  jobId: string;
  name: string;
}

export interface Downloads {
  /**
   * Saves the file at `path` under Downloads, beside any namesake, and resolves once it is whole.
   * The browser gives a file its name only then.
   */
  save(file: HeldFileName, path: string, signal: AbortSignal): Promise<void>;
}
