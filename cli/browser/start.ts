import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Bridge } from '../bridge';
import { isFirefox } from './find';
import { launchFirefox } from './firefox/launch';
import { firefoxPreferences } from './firefox/preferences';
import { COMMAND_FLAGS } from './flags';
import { launchChromium } from './launch';
import { prepareProfile, refuseIfInUse } from './profile';

interface Start {
  executable: string;
  profile: string;
  headed: boolean;
  proxy?: string;
}

interface Started {
  bridge: Bridge;
  closed: Promise<unknown>;
  close(): Promise<void>;
}

/** Relative to the bundled command. */
const builtExtension = (name: string): string =>
  fileURLToPath(new URL(`../${name}`, import.meta.url));

/** The two browsers cannot read each other's data, so Firefox has a folder in the profile. */
export function profileOf(executable: string, profile: string): string {
  return isFirefox(executable) ? join(profile, 'Firefox') : profile;
}

async function startChromium({ proxy, ...start }: Start): Promise<Started> {
  await refuseIfInUse(start.profile);
  prepareProfile(start.profile);
  const { browser, bridge } = await launchChromium({
    ...start,
    extension: builtExtension('chrome-mv3'),
    args: [...(start.headed ? [] : COMMAND_FLAGS), ...(proxy ? [`--proxy-server=${proxy}`] : [])],
    // Only the extension has business with the tabs; a second debugger would slow each of them.
    targetFilter: (target) => target.type() === 'browser',
  });
  // Even headless, the tab strip is drawn at every change, which is a twentieth of a crawl's work.
  if (!start.headed) bridge.call('minimiseWindow').catch(() => {});
  const closed = new Promise((resolve) => browser.once('disconnected', resolve));
  return { bridge, closed, close: () => browser.close() };
}

export async function startBrowser(start: Start): Promise<Started> {
  if (!isFirefox(start.executable)) return startChromium(start);
  const { bridge, exited, close } = await launchFirefox({
    ...start,
    extension: builtExtension('firefox-mv3'),
    preferences: firefoxPreferences(start),
  });
  return { bridge, closed: exited, close };
}
