import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { installProbe } from '../lib/page/probe/probe';
import type { ProbeOptions } from '../lib/page/probe/report';

/** Declared by the wrapper in which the background sends this script to a crawl tab. */
declare const draglineProbeOptions: ProbeOptions;

export default defineUnlistedScript({
  exclude: ['firefox'],
  main: () => installProbe(draglineProbeOptions),
});
