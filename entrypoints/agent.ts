import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { pageCalls } from '../lib/page/calls';

// Not in the manifest: the background injects it into captured tabs, and no others.
export default defineUnlistedScript(() => {
  // A symbol, because a page can define named globals with element IDs, even in this world.
  (globalThis as Record<symbol, unknown>)[Symbol.for('dragline.calls')] ??= pageCalls;
});
