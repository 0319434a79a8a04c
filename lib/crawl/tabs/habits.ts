const FRUITLESS_PAGES_TO_DISMISS = 3;
const MOST_REMEMBERED = 20_000;

/**
 * What a site's pages do that is not worth waiting for: an analytics timer, a clock, a long poll.
 * Each is waited for on a few pages first, and for ever once it has brought content.
 */
export class Habits {
  private readonly fruitless = new Map<string, number>();

  isDismissed(signature: string): boolean {
    return (this.fruitless.get(signature) ?? 0) >= FRUITLESS_PAGES_TO_DISMISS;
  }

  note(signature: string, wasFruitful: boolean): void {
    const count = this.fruitless.get(signature);
    if (count === undefined && this.fruitless.size >= MOST_REMEMBERED) return;
    this.fruitless.set(signature, wasFruitful ? Number.NEGATIVE_INFINITY : (count ?? 0) + 1);
  }
}
