import type { Bytes } from '../../../lib/capture/exchange';

/** The folder or bucket that all machines share. A name is `run/object`, or has no folder. */
export interface Store {
  get(name: string): Promise<Bytes | undefined>;
  /** The object appears whole or not at all. */
  put(name: string, bytes: Bytes): Promise<void>;
  delete(name: string): Promise<void>;
  deleteFolder(name: string): Promise<void>;
}
