import type { Pair } from './bounds';

export type Anchor = [inA: number, inB: number];

const REPEATED = -1;
const MOST_ANCHORS = 8000;
const SHORT = 2000;

/** Where each run of `width` tokens ends, for about one in `mask + 1`, chosen by their content. */
function sampleRuns(tokens: Int32Array, width: number, mask: number): Map<number, number> {
  const ends = new Map<number, number>();
  let outgoing = 1;
  for (let step = 0; step < width; step++) outgoing = Math.imul(outgoing, 31);
  let hash = 0;
  for (let at = 0; at < tokens.length; at++) {
    hash = (Math.imul(hash, 31) + (tokens[at] as number)) | 0;
    if (at >= width) hash = (hash - Math.imul(tokens[at - width] as number, outgoing)) | 0;
    const key = Math.imul(hash, 0x9e3779b1) >> 2;
    if (at >= width - 1 && ((key >> 16) & mask) === 0) ends.set(key, ends.has(key) ? REPEATED : at);
  }
  return ends;
}

/** The longest selection that rises in `b` as it does in `a`. */
function longestRising(anchors: Anchor[]): Anchor[] {
  const tails: number[] = [];
  const previous = anchors.map(([, inB], index) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((anchors[tails[middle] as number] as Anchor)[1] < inB) low = middle + 1;
      else high = middle;
    }
    tails[low] = index;
    return low > 0 ? (tails[low - 1] as number) : -1;
  });
  const chain: Anchor[] = [];
  for (let at = tails.at(-1) ?? -1; at >= 0; at = previous[at] as number) {
    chain.push(anchors[at] as Anchor);
  }
  return chain.reverse();
}

/** Matching tokens, in order, each ending a run of `width` that either side has exactly once. */
export function findAnchors([a, b]: Pair, width: number): Anchor[] {
  const spacing = Math.max(a.length < SHORT ? 3 : 15, Math.floor(a.length / MOST_ANCHORS));
  const mask = (1 << (32 - Math.clz32(spacing))) - 1;
  const inB = sampleRuns(b, width, mask);
  const anchors: Anchor[] = [];
  for (const [key, end] of sampleRuns(a, width, mask)) {
    const other = inB.get(key) ?? REPEATED;
    if (end !== REPEATED && other !== REPEATED && a[end] === b[other]) anchors.push([end, other]);
  }
  return longestRising(anchors);
}
