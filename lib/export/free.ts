import type { Bytes } from '../capture/exchange';
import { sha256 } from '../store/bodies';
import type { Hash } from '../store/records';

const SCRATCH_SIZE = 16 * 1024 * 1024;
let scratch: WeakRef<Bytes> | undefined;

/**
 * Gives back the memory of bytes that nothing will read again, and of all that shares their
 * buffer. The garbage collector would let hundreds of megabytes of them pile up first.
 * Chromium keeps a buffer that a web API made or was given, so those gain nothing from this.
 */
export function free({ buffer }: Bytes): void {
  // Node 20, which runs the unit tests, lacks it.
  if (buffer.byteLength > 0) buffer.transfer?.(0);
}

/** Hashes a copy, which is read at once and so can be reused, and leaves `bytes` fit to be freed. */
export function sha256OfCopy(bytes: Bytes): Promise<Hash> {
  if (bytes.length > SCRATCH_SIZE) return sha256(bytes);
  const copy = scratch?.deref() ?? new Uint8Array(SCRATCH_SIZE);
  scratch = new WeakRef(copy);
  copy.set(bytes);
  return sha256(copy.subarray(0, bytes.length));
}
