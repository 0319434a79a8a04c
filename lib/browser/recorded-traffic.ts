import type { Exchange } from '../capture/exchange';
import type { OpenRequest, Traffic } from './tab';

/** A recorded tab's traffic, which the browser lets be read only some of the time. */
export class RecordedTraffic implements Traffic {
  private source?: Traffic;
  private readonly leftOver: Promise<Exchange[]>[] = [];
  /** Since when it has been read; nothing while it is not. */
  readSince?: number;

  readFrom(source: Traffic): void {
    this.source = source;
    this.readSince = Date.now();
  }

  /** What had been read by then is still given. */
  breakOff(): void {
    if (this.source) this.leftOver.push(this.source.take());
    this.source = undefined;
    this.readSince = undefined;
  }

  pending(): OpenRequest[] {
    return this.source?.pending() ?? [];
  }

  async take(): Promise<Exchange[]> {
    return (await Promise.all([...this.leftOver.splice(0), this.source?.take() ?? []])).flat();
  }

  takeUnanswered(): string[] {
    return this.source?.takeUnanswered() ?? [];
  }
}
