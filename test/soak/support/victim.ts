import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Extension, launchExtension } from '../../e2e/support/extension';
import { processesOf } from '../../e2e/support/processes';
import { webTabs } from '../../e2e/support/results';

export type Target = 'browser' | 'worker' | 'tab' | 'renderer';

/** A browser to kill, whose profile and Downloads folder outlast it. */
export class Victim {
  private readonly scratch = mkdtempSync(join(tmpdir(), 'dragline-soak-'));
  private readonly profile = join(this.scratch, 'profile');
  ext: Extension;

  async start() {
    this.ext = await launchExtension({ profile: this.profile });
  }

  /** `pick`, from 0 up to 1, chooses among tabs. False when there was nothing to kill. */
  async kill(target: Target, pick: number) {
    const { browser, page } = this.ext;
    const one = (list) => list[Math.floor(pick * list.length)];
    const { pid } = browser.process();
    if (target === 'browser') {
      const gone = once(browser.process(), 'exit');
      process.kill(-pid, 'SIGKILL');
      await gone;
      await this.ext.close();
      await this.start();
      return true;
    }
    if (target === 'worker') return this.stopWorker();
    if (target === 'renderer') {
      const renderer = one(processesOf(pid).filter(({ type }) => type === 'renderer'));
      try {
        return !!renderer && process.kill(renderer.pid, 'SIGKILL');
      } catch {
        // It ended meanwhile.
        return false;
      }
    }
    const tab = one((await webTabs(this.ext)).filter(({ groupId }) => groupId >= 0));
    if (tab) await page.evaluate((id) => chrome.tabs.remove(id).catch(() => {}), tab.id);
    return !!tab;
  }

  async close() {
    await this.ext.close();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  private async stopWorker() {
    await this.ext.killBackground();
    // Only an alarm that the worker had set may wake it. Ringing it early spares half a minute.
    await this.ext.page.evaluate(async () => {
      const alarm = await chrome.alarms.get('watchdog');
      if (alarm) await chrome.alarms.create(alarm.name, { when: Date.now(), periodInMinutes: 0.5 });
    });
    return true;
  }
}
