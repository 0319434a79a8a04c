/** A page's timeout, which stands still while the user is being waited for. */
export class Deadline {
  private readonly passing = new AbortController();
  private timer?: ReturnType<typeof setTimeout>;
  private holds = 0;
  readonly passed = this.passing.signal;

  constructor(private readonly ms: number) {
    this.renew();
  }

  /** Starts the whole time again. */
  renew(): void {
    this.clear();
    if (this.holds > 0) return;
    this.timer = setTimeout(
      () => this.passing.abort(new DOMException('', 'TimeoutError')),
      this.ms,
    );
  }

  hold(): () => void {
    this.holds += 1;
    this.clear();
    return () => {
      this.holds -= 1;
      this.renew();
    };
  }

  clear(): void {
    clearTimeout(this.timer);
  }
}
