import { listen } from '../listen';
import type { Session } from './session';

/** Chromium freezes the tabs of a group that is collapsed, and others to save energy. */
export function keepThawed(session: Session): void {
  const thaw = (tabId: number, { frozen }: chrome.tabs.OnUpdatedInfo): void => {
    if (frozen && tabId === session.tabId) {
      session.tell('Page.setWebLifecycleState', { state: 'active' });
    }
  };
  listen(session.ended, chrome.tabs.onUpdated, thaw);
}

/** What nobody sees is drawn only in this corner. The page keeps its size and cannot tell. */
const CORNER = { x: 0, y: 0, width: 16, height: 16, scale: 1 };

/**
 * A hidden tab draws no frames. Making it believe that it is watched
 * mends that, but adds much to a page's cost, so it is done only for pages that need it.
 */
export class Wakefulness {
  private waking?: Promise<unknown>;
  private isNeeded = false;
  /** Once somebody has looked at the tab they are likely to again, so it is drawn whole from then on. */
  private isSeen = false;
  private isCornered = false;

  constructor(private readonly session: Session) {
    const noteLook = ({ tabId }: { tabId: number }): void => {
      if (tabId === session.tabId) this.drawWhole().catch(() => {});
    };
    listen(session.ended, chrome.tabs.onActivated, noteLook);
  }

  wake(): Promise<unknown> {
    this.isNeeded = true;
    this.waking ??= this.drawCorner()
      .then(() =>
        Promise.all([
          this.session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
          // Only a screencast brings animation frames up to full rate.
          this.session.send('Page.startScreencast', {
            maxWidth: 16,
            maxHeight: 16,
            everyNthFrame: 1000,
          }),
        ]),
      )
      .catch(() => {
        this.waking = undefined;
      });
    return this.waking;
  }

  async wakeForPicture(): Promise<void> {
    await this.drawWhole();
    await this.wake();
  }

  /** A site's pages are alike, so the tab stays awake until one does without. */
  beginPage(): void {
    if (this.waking && !this.isNeeded) {
      this.waking = undefined;
      this.session.tell('Page.stopScreencast');
      this.session.tell('Emulation.setFocusEmulationEnabled', { enabled: false });
    }
    this.isNeeded = false;
  }

  private async drawCorner(): Promise<void> {
    const { width, height, active } = await chrome.tabs.get(this.session.tabId);
    if (this.isSeen || this.isCornered || active || !width || !height) return;
    this.isCornered = true;
    const metrics = { width, height, deviceScaleFactor: 0, mobile: false, viewport: CORNER };
    await this.session.send('Emulation.setDeviceMetricsOverride', metrics);
  }

  private async drawWhole(): Promise<void> {
    this.isSeen = true;
    if (!this.isCornered) return;
    this.isCornered = false;
    await this.session.send('Emulation.clearDeviceMetricsOverride');
  }
}
