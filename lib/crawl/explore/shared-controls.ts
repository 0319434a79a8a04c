import type { Control } from '../../page/controls/control';

/** On this many pages a control must do the same before it counts as shared. */
const TRIALS = 2;
/** A tab is often empty for a few records and full for the next. */
const TRIALS_OF_A_TAB = 6;
const MOST_EDITS = 3;
const MOST_REMEMBERED = 50_000;

/** Remembers what each control did, so that a site's menu is tried on two pages and not on all. */
export class SharedControls {
  private readonly effects = new Map<string, Promise<string>[]>();
  private readonly edits = new Map<string, number>();

  /** An editor's buttons are many, and what they write is no state of the application. */
  noteEdit({ shape }: Control): void {
    this.edits.set(shape, (this.edits.get(shape) ?? 0) + 1);
  }

  /** Nothing when the control has done the same everywhere; else what to tell its effect to. */
  async claim({
    signature,
    shape,
    isTab,
  }: Control): Promise<((effect: string) => void) | undefined> {
    if ((this.edits.get(shape) ?? 0) >= MOST_EDITS) return undefined;
    if (this.effects.size > MOST_REMEMBERED) this.effects.clear();
    const trials = this.effects.get(signature) ?? [];
    this.effects.set(signature, trials);
    if (trials.length >= (isTab ? TRIALS_OF_A_TAB : TRIALS)) {
      return new Set(await Promise.all(trials)).size > 1 ? () => {} : undefined;
    }
    let report = (_effect: string): void => {};
    trials.push(
      new Promise((resolve) => {
        report = resolve;
      }),
    );
    return report;
  }
}
