import type { Settings } from '../../settings/table';
import { fewestEdits } from './bounds';
import { compare, percentOf } from './difference';
import { type Tokens, valuesOutside } from './tokens';

/**
 * What led to a state: the `page` by itself, a `scroll`, a click, submit or selection by the
 * `user`, a new `screen` at the same address (a form post or a frame's navigation), or a `demand`
 * to capture it.
 */
export type Cause = (typeof CAUSES)[number];

const CAUSES = ['page', 'scroll', 'user', 'screen', 'demand'] as const;

/** Of two causes, the one that keeps more. */
export function strongest(a: Cause, b: Cause): Cause {
  return CAUSES.indexOf(a) > CAUSES.indexOf(b) ? a : b;
}

/** `difference` is in percent, from the nearest kept version. */
export type Judgement =
  { keep: true; difference?: number } | { keep: false; why: 'similar' | 'limit' };

type Rules = Pick<Settings, 'duplicates' | 'maxDuplicates' | 'minDifference'>;

const AUTO_PERCENT = 2;
/** A few rows of a list, which on a large page are far less than two percent. */
const SCROLL_EDITS = 40;
/** More than this is no clock or spinner but live content, for which the percentage decides. */
const MOST_IN_ORNAMENTS = 24;
/** Past this the oldest versions are no longer compared, which can only keep more. */
const MOST_TOKENS_HELD = 4_000_000;
/** Of the versions that surely differ enough, this many are measured to name the nearest. */
const MOST_MEASURED = 2;

/** The kept versions of one URL. */
export class Versions {
  private readonly kept: Tokens[] = [];
  /** Versions of the current screen. */
  private counted = 0;

  constructor(private readonly rules: Rules) {}

  /** Is this state worth keeping? Asking changes nothing; `add` the state once it is stored. */
  judge(state: Tokens, cause: Cause): Judgement {
    if (this.kept.length === 0) return { keep: true };
    const isCounted = cause !== 'screen' && cause !== 'demand';
    if (isCounted && !this.rules.duplicates) return { keep: false, why: 'similar' };

    const ignored = this.ignoredPlaces(state, cause);
    const values = valuesOutside(state, ignored);
    const rivals = this.kept
      .map((version) => valuesOutside(version, ignored))
      .map((other) => ({ other, fewest: fewestEdits(values, other) }))
      .sort((a, b) => a.fewest - b.fewest);

    let difference = Infinity;
    for (const [rank, { other, fewest }] of rivals.entries()) {
      const threshold = this.threshold(cause, values.length + other.length);
      const mayBeNearest = rank < MOST_MEASURED && percentOf(fewest, values, other) < difference;
      if (fewest >= threshold && !mayBeNearest) continue;
      const { edits, reaches } = compare(values, other, threshold);
      if (!reaches) return { keep: false, why: 'similar' };
      difference = Math.min(difference, percentOf(edits, values, other));
    }
    if (isCounted && this.counted >= this.rules.maxDuplicates) return { keep: false, why: 'limit' };
    return { keep: true, difference };
  }

  add(state: Tokens, cause: Cause = 'page'): void {
    this.counted = cause === 'screen' ? 1 : this.counted + 1;
    this.kept.push(state);
    let held = this.kept.reduce((sum, { values }) => sum + values.length, 0);
    while (held > MOST_TOKENS_HELD && this.kept.length > 2) {
      held -= this.kept.shift()?.values.length ?? 0;
    }
  }

  /** In edits, between versions that have `size` tokens together. */
  private threshold(cause: Cause, size: number): number {
    if (cause === 'demand') return 0;
    const { minDifference } = this.rules;
    const isAuto = minDifference === 'auto';
    if (cause === 'screen' || (isAuto && cause === 'user')) return 1;
    const edits = Math.max(1, Math.ceil((size * (isAuto ? AUTO_PERCENT : minDifference)) / 100));
    return isAuto && cause === 'scroll' ? Math.min(edits, SCROLL_EDITS) : edits;
  }

  private ignoredPlaces(state: Tokens, cause: Cause): Set<number> {
    const isAuto = this.rules.minDifference === 'auto';
    if (!isAuto || cause === 'demand' || cause === 'screen') return new Set();
    const size = state.values.length - valuesOutside(state, state.restless).length;
    return cause === 'user' || size <= MOST_IN_ORNAMENTS ? state.restless : new Set();
  }
}
