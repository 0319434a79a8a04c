import type { Bytes } from '../../capture/exchange';
import { LARGEST_PICTURE } from '../tab';
import { bytesOf } from './exchanges';
import type { Session } from './session';

/** The whole page as PNG. */
export async function fullPageScreenshot(session: Session): Promise<Bytes> {
  const { cssContentSize: page, cssLayoutViewport: view } =
    await session.send('Page.getLayoutMetrics');
  const [width, height] = [
    Math.min(page.width, LARGEST_PICTURE.width),
    Math.min(page.height, LARGEST_PICTURE.height),
  ];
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
