import type { Traits } from '../platform';

export const traits: Traits = {
  sharesProcesses: false,
  reportsUnfollowedRedirects: true,
  timesEachHop: false,
  // It gives the time to the microsecond.
  visitMarginsMs: [0.002, 0.002],
};
