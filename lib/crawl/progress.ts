/** A download's timeout starts again with each step. A trickle takes too long over one. */
export const PROGRESS_BYTES = 1024 * 1024;

/** Returns a function that is told the size so far, and calls `onProgress` at each step. */
export function inSteps(onProgress: () => void = () => {}): (size: number) => void {
  let reported = 0;
  return (size) => {
    if (size - reported < PROGRESS_BYTES) return;
    reported = size;
    onProgress();
  };
}
