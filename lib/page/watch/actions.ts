import type { Cause } from '../../capture/compare/versions';
import type { Prompting } from './restless';

const DIRECT_MS = 250;
/** A slow server's answer still follows the click that asked for it. */
const POSSIBLE_MS = 20_000;
const SCROLL_MS = 500;
const HOVER_MS = 50;

/** When the user last did what, and so what a change in the document may be put down to. */
export class Actions {
  actedAt = -Infinity;
  scrolledAt = -Infinity;
  hoveredAt = -Infinity;

  prompting(now: number): Prompting {
    if (now - Math.max(this.actedAt, this.scrolledAt) < DIRECT_MS) return 'direct';
    return now - this.actedAt < POSSIBLE_MS ? 'possible' : 'none';
  }

  causeOf({ type }: MutationRecord, now: number): Cause {
    if (now - this.actedAt < DIRECT_MS) return 'user';
    if (now - this.scrolledAt < SCROLL_MS) return 'scroll';
    const isHighlight = type === 'attributes' && now - this.hoveredAt < HOVER_MS;
    return now - this.actedAt < POSSIBLE_MS && !isHighlight ? 'user' : 'page';
  }
}
