import type { Bytes } from '../../capture/exchange';
import { bytesOf } from './exchanges';
import type { Session } from './session';

/** In CSS pixels. A larger picture takes seconds and hundreds of megabytes to make. */
const [WIDEST, TALLEST] = [4096, 16_384];

/** The whole page as PNG. */
export async function fullPageScreenshot(session: Session): Promise<Bytes> {
  const { cssContentSize: page, cssLayoutViewport: view } =
    await session.send('Page.getLayoutMetrics');
  const [width, height] = [Math.min(page.width, WIDEST), Math.min(page.height, TALLEST)];
  // Going beyond the viewport resizes the page for a moment, so it is done only where needed.
  const beyond = (height > view.clientHeight + 1 || width > view.clientWidth + 1) && {
    captureBeyondViewport: true,
    clip: { x: 0, y: 0, width, height, scale: 1 },
  };
  const { data } = await session.send('Page.captureScreenshot', {
    optimizeForSpeed: true,
    ...beyond,
  });
  return bytesOf(data, true);
}
