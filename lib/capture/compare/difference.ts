import DiffMatchPatch from 'diff-match-patch';
import { findAnchors } from './anchors';
import { estimatedEdits, fewestEdits, type Pair, searchEdits, trimmed } from './bounds';
import type { Tokens } from './tokens';

/** diff-match-patch is exact without its timeout, and then only quick on gaps up to this size. */
const SMALL_GAP = 300;
/** Single tokens anchor prose; a table of few distinct values needs longer runs. */
const ANCHOR_WIDTHS = [4, 32, 1];
const FEW_EDITS = 12;
const MOST_ALIGNED_ANYWAY = 5000;
/** An alignment this many times the threshold is not searched further, and the page is kept. */
const FAR_BEYOND = 10;
const DEEPEST = 4;
const GAP_STEPS = 50_000;
const SETTLING_STEPS = 1_000_000;

const differ = new DiffMatchPatch();
differ.Diff_Timeout = 0;

function smallGapEdits(pair: Pair): number {
  const letters = new Map<number, string>();
  const [a = '', b = ''] = pair.map((tokens) => {
    let text = '';
    for (const token of tokens) {
      if (!letters.has(token)) letters.set(token, String.fromCharCode(letters.size + 1));
      text += letters.get(token);
    }
    return text;
  });
  return differ.diff_main(a, b, false).reduce((sum, [op, text]) => sum + (op ? text.length : 0), 0);
}

/** Counts the edits of one alignment, within a budget of work that grows with the input. */
class Alignment {
  /** False once a gap was only estimated. Until then the count is an upper bound. */
  isProven = true;

  constructor(private steps: number) {}

  edits(first: Int32Array, second: Int32Array, depth = 0): number {
    const pair = trimmed(first, second);
    const [a, b] = pair;
    const size = a.length + b.length;
    if (a.length === 0 || b.length === 0 || size === 2) return size;
    if (size <= SMALL_GAP) {
      // Most gaps are a word or two, found sooner than their tokens can be turned into text.
      const few = searchEdits(pair, FEW_EDITS, GAP_STEPS) ?? Infinity;
      if (few <= FEW_EDITS) return few;
      if (this.spend((size * size) / 4)) return smallGapEdits(pair);
    } else {
      const edits = this.betweenAnchors(pair, depth) ?? this.search(pair);
      if (edits !== undefined) return edits;
    }
    this.isProven = false;
    return estimatedEdits(pair);
  }

  private spend(steps: number): boolean {
    this.steps -= steps;
    return this.steps > 0;
  }

  private search(pair: Pair): number | undefined {
    const steps = GAP_STEPS + pair[0].length;
    const edits = this.steps > 0 ? searchEdits(pair, Infinity, steps) : undefined;
    this.spend(edits === undefined ? steps : edits * edits);
    return edits;
  }

  private betweenAnchors(pair: Pair, depth: number): number | undefined {
    const [a, b] = pair;
    for (const width of ANCHOR_WIDTHS) {
      if (depth >= DEEPEST || !this.spend(a.length)) break;
      const anchors = findAnchors(pair, width);
      // A few may match by chance, and would pull the rest out of line.
      if (anchors.length < Math.max(3, Math.min(a.length, b.length) / 2000)) continue;
      let [edits, fromA, fromB] = [0, 0, 0];
      for (const [toA, toB] of [...anchors, [a.length, b.length] as const]) {
        while (fromA < toA && fromB < toB && a[fromA] === b[fromB]) {
          fromA++;
          fromB++;
        }
        if (fromA < toA || fromB < toB) {
          edits += this.edits(a.subarray(fromA, toA), b.subarray(fromB, toB), depth + 1);
        }
        [fromA, fromB] = [toA + 1, toB + 1];
      }
      return edits;
    }
    return undefined;
  }
}

export interface Comparison {
  /** Tokens inserted plus deleted: exact for small changes, and close for the rest. */
  edits: number;
  /** Whether it takes `threshold` edits or more. Never wrongly false; true when work runs out. */
  reaches: boolean;
}

export function compare(a: Int32Array, b: Int32Array, threshold: number): Comparison {
  const pair = trimmed(a, b);
  const size = pair[0].length + pair[1].length;
  const fewest = fewestEdits(...pair);
  // Pages that share so little are not worth aligning.
  if (size > MOST_ALIGNED_ANYWAY && fewest >= Math.max(threshold, size / 3)) {
    return { edits: estimatedEdits(pair), reaches: true };
  }
  const alignment = new Alignment(GAP_STEPS + size);
  const edits = alignment.edits(...pair);
  if (alignment.isProven && edits < threshold) return { edits, reaches: false };
  if (fewest >= threshold) return { edits: Math.max(edits, fewest), reaches: true };
  const steps = SETTLING_STEPS + size;
  const canSettle = (fewest * fewest) / 2 < steps && edits < FAR_BEYOND * threshold;
  const exact = (canSettle ? searchEdits(pair, threshold - 1, steps) : undefined) ?? Infinity;
  if (exact < threshold) return { edits: exact, reaches: false };
  return { edits: Math.max(edits, threshold), reaches: true };
}

export function percentOf(edits: number, a: Int32Array, b: Int32Array): number {
  return edits === 0 ? 0 : (100 * edits) / (a.length + b.length);
}

/** Tokens inserted plus deleted, as a percentage of the tokens of both. */
export function difference(a: Tokens, b: Tokens): number {
  return percentOf(compare(a.values, b.values, 0).edits, a.values, b.values);
}
