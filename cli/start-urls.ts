import type { Run } from '../lib/store/records';
import type { Bridge } from './bridge';

/** A run's record holds only the head of a long list. */
export async function withAllUrls(bridge: Bridge, run: Run): Promise<Run> {
  const urls = run.urlCount && (await bridge.call('startUrls', run.id));
  return urls ? { ...run, urls } : run;
}
