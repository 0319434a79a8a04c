import type { Traits } from '../platform';
import { watchSize } from './packed-bodies';

export const traits: Traits = {
  sharesProcesses: true,
  reportsUnfollowedRedirects: false,
  watchSize,
  timesEachHop: true,
  // It cuts the time to the millisecond.
  visitMarginsMs: [0, 1],
};
