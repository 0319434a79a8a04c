import type { Session } from './session';

/** Chromium freezes the tabs of a group that is collapsed, and others to save energy. */
export function keepThawed(session: Session): void {
  const thaw = (tabId: number, { frozen }: chrome.tabs.OnUpdatedInfo): void => {
    if (frozen && tabId === session.tabId) {
      session.tell('Page.setWebLifecycleState', { state: 'active' });
    }
  };
  chrome.tabs.onUpdated.addListener(thaw);
  session.ended.addEventListener('abort', () => chrome.tabs.onUpdated.removeListener(thaw));
}

/**
 * A hidden tab draws no frames. Making it believe that it is watched
 * mends that, but adds about half to a page's cost, so it is done only for pages that need it.
 */
export class Wakefulness {
  private waking?: Promise<unknown>;
  private isNeeded = false;

  constructor(private readonly session: Session) {}

  wake(): Promise<unknown> {
    this.isNeeded = true;
    this.waking ??= Promise.all([
      this.session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      // Only a screencast brings animation frames up to full rate.
      this.session.send('Page.startScreencast', {
        maxWidth: 16,
        maxHeight: 16,
        everyNthFrame: 1000,
      }),
    ]).catch(() => {
      this.waking = undefined;
    });
    return this.waking;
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
}
