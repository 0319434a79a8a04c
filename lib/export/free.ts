import type { Bytes } from '../capture/exchange';

/**
 * Gives back the memory of bytes that nothing will read again, and of all that shares their
 * buffer. The garbage collector would let hundreds of megabytes of them pile up first.
 */
export function free({ buffer }: Bytes): void {
  // Node 20, which runs the unit tests, lacks it.
  if (buffer.byteLength > 0) buffer.transfer?.(0);
}
