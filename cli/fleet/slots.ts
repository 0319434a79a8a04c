/**
 * Keeps a worker to as many jobs at once as its browser and sign-in can bear. BullMQ's own limit
 * is for each of its two queues, and does not give back a job when it narrows.
 */
export class Slots {
  private readonly waiting: (() => void)[] = [];
  private taken = 0;
  width = 1;

  async use<Result>(work: (hasWaited: boolean) => Promise<Result>): Promise<Result> {
    const hasWaited = this.taken >= this.width;
    while (this.taken >= this.width) await new Promise<void>((wake) => this.waiting.push(wake));
    this.taken += 1;
    try {
      return await work(hasWaited);
    } finally {
      this.taken -= 1;
      for (const wake of this.waiting.splice(0)) wake();
    }
  }
}
