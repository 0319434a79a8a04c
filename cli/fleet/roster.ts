/** After Redis restarts, the workers take a moment to connect again. */
const ROLL_CALLS_MISSED = 5;

/** Which workers there are. */
export class Roster {
  private readonly missed = new Map<string, number>();
  /** Who answered the last roll call. */
  present: string[] = [];

  note(workers: string[]): void {
    for (const [worker, count] of this.missed) {
      if (count < ROLL_CALLS_MISSED) this.missed.set(worker, count + 1);
      else this.missed.delete(worker);
    }
    for (const worker of workers) this.missed.set(worker, 0);
    this.present = workers;
  }

  /** The worker, unless it has left. */
  find(worker: string | undefined): string | undefined {
    return worker !== undefined && this.missed.has(worker) ? worker : undefined;
  }
}
