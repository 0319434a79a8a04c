export type Pair = [a: Int32Array, b: Int32Array];

/** Without the tokens that both start or end with. */
export function trimmed(a: Int32Array, b: Int32Array): Pair {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start] === b[start]) start++;
  let end = 0;
  while (end < shorter - start && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [a.subarray(start, a.length - end), b.subarray(start, b.length - end)];
}

/** No fewer edits can do: tokens that one side has more often than the other, order aside. */
export function fewestEdits(first: Int32Array, second: Int32Array): number {
  const [a, b] = trimmed(first, second);
  // Tokens that share a counter can only cancel out, so the bound holds.
  const bits = Math.min(17, 34 - Math.clz32(a.length + b.length));
  const counts = new Int32Array(1 << bits);
  const count = (tokens: Int32Array, by: number) => {
    for (let at = 0; at < tokens.length; at++) {
      const slot = Math.imul(tokens[at] as number, 0x9e3779b1) >>> (32 - bits);
      counts[slot] = (counts[slot] as number) + by;
    }
  };
  count(a, 1);
  count(b, -1);
  let edits = 0;
  for (let at = 0; at < counts.length; at++) edits += Math.abs(counts[at] as number);
  return edits;
}

/**
 * The exact number of edits, by Myers's search. `Infinity` when it exceeds `mostEdits`, and nothing
 * when the steps run out first. Steps, unlike a timeout, give the same answer on every machine.
 */
export function searchEdits([a, b]: Pair, mostEdits: number, steps: number): number | undefined {
  const reach = Math.min(mostEdits, Math.ceil(Math.sqrt(2 * steps)));
  const furthest = new Int32Array(2 * reach + 3);
  const middle = reach + 1;
  let left = steps;
  for (let edits = 0; edits <= reach && left > 0; edits++) {
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      const below = furthest[middle + diagonal - 1] as number;
      const above = furthest[middle + diagonal + 1] as number;
      const start =
        diagonal === -edits || (diagonal !== edits && below < above) ? above : below + 1;
      let x = start;
      while (x < a.length && x - diagonal < b.length && a[x] === b[x - diagonal]) x++;
      if (x >= a.length && x - diagonal >= b.length) return edits;
      furthest[middle + diagonal] = x;
      left -= 1 + x - start;
    }
    if (edits === mostEdits) return Infinity;
  }
  return undefined;
}

const [SAMPLES, SAMPLE_LENGTH] = [8, 48];

/** For a gap that is too costly to align: what a few windows of it suggest. */
export function estimatedEdits([a, b]: Pair): number {
  const shorter = Math.min(a.length, b.length);
  const samples = Math.min(SAMPLES, Math.floor(shorter / (4 * SAMPLE_LENGTH)));
  let sampled = 0;
  for (let sample = 0; sample < samples; sample++) {
    const windows = [a, b].map((tokens) => {
      const start = Math.floor((tokens.length * sample) / samples);
      return tokens.subarray(start, start + SAMPLE_LENGTH);
    });
    sampled += searchEdits(windows as Pair, 2 * SAMPLE_LENGTH, Infinity) ?? 0;
  }
  const inOverlap = samples && Math.round((sampled * shorter) / (samples * SAMPLE_LENGTH));
  return Math.max(fewestEdits(a, b), inOverlap + Math.abs(a.length - b.length));
}
