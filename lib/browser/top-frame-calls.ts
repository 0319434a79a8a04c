import type { CrawlTab } from './tab';
import { bringForward, tuckAway } from './tab-group';
import type { TopFrame } from './top-frame';

type Calls = Pick<CrawlTab, 'landed' | 'halt' | 'takeLinks' | 'showToUser' | 'isWithUser'>;

/** The calls of a crawl tab that its top frame answers, in the same way in both browsers. */
export function topFrameCalls(tabId: number, frame: TopFrame): Calls {
  return {
    landed: () => frame.landed(),
    halt: () => frame.halt(),
    takeLinks: () => frame.links.splice(0),
    async showToUser() {
      frame.isUserLed = true;
      await bringForward(tabId);
      return () => {
        frame.isUserLed = false;
        tuckAway(tabId);
      };
    },
    isWithUser: () => frame.isUserLed,
  };
}
