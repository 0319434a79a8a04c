import type { CapturedTab } from '../browser/tab';
import type { Bytes } from './exchange';

/** A picture of the page with its secrets painted over. Nothing when either step fails. */
export async function veiledScreenshot(
  tab: Pick<CapturedTab, 'callFrames' | 'screenshot'>,
): Promise<Bytes | undefined> {
  try {
    const veiled = await tab.callFrames('veilSecrets', [true]);
    return veiled.some(({ frameId }) => frameId === 0) ? await tab.screenshot() : undefined;
  } catch {
    return undefined;
  } finally {
    await tab.callFrames('veilSecrets', [false]).catch(() => {});
  }
}
