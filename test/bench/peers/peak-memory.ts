import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 250;

/** The process and all below it. Proportional, so pages that a browser's processes share count once. */
function treeBytes(pid: string): number {
  try {
    const own =
      Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) * 1024;
    return readdirSync(`/proc/${pid}/task`)
      .flatMap(
        (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
      )
      .reduce((sum, child) => sum + treeBytes(child), own);
  } catch {
    // It ended meanwhile.
    return 0;
  }
}

/** Samples on Linux until the returned function is called, which gives the peak in bytes. */
export function watchMemory(pid: number) {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, treeBytes(String(pid)));
  }, SAMPLE_MS);
  return () => {
    clearInterval(timer);
    return peak;
  };
}
