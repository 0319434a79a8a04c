import { fileURLToPath } from 'node:url';
import { Bridge } from '../bridge';
import type { Context } from '../context';
import { Failure } from '../failure';
import { chooseBrowser } from './choose';
import { connectControl } from './control-channel';
import { COMMAND_FLAGS } from './flags';
import { launchChromium } from './launch';
import { prepareProfile, refuseIfInUse } from './profile';

/** Relative to the bundled command. */
const EXTENSION = fileURLToPath(new URL('../chrome-mv3', import.meta.url));

interface Needs {
  visible?: boolean;
  /** For a sign-in, which comes before the run that would set the proxy. */
  proxy?: string;
}

export interface Session {
  bridge: Bridge;
  /** Somebody can answer a prompt in the browser. */
  isAttended: boolean;
  /** Resolves when the user closes the browser. Absent when another command owns it. */
  closed?: Promise<unknown>;
}

function hasDisplay(): boolean {
  return (
    process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
  );
}

/** Does `work` in the browser that `open` left on the profile, or else in one started for it. */
export async function withBrowser<Result>(
  { options, terminal }: Context,
  { visible, proxy }: Needs,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { profile } = options;
  const headed = Boolean(visible || options.headed);
  const executable = await chooseBrowser(options.browser, (text) => terminal.alert(text));

  const carrier = await connectControl(profile);
  // A scheduled job must not hang on a prompt just because a window happens to be open.
  if (carrier)
    return work({
      bridge: new Bridge(carrier),
      isAttended: headed || Boolean(process.stdin.isTTY),
    });

  if (headed && !hasDisplay())
    throw new Failure('There is no display to show the browser on (DISPLAY is not set).');
  await refuseIfInUse(profile);
  prepareProfile(profile);
  const args = [...(headed ? [] : COMMAND_FLAGS), ...(proxy ? [`--proxy-server=${proxy}`] : [])];
  const { browser, bridge } = await launchChromium({
    executable,
    extension: EXTENSION,
    profile,
    headed,
    args,
    // Only the extension has business with the tabs; a second debugger would slow each of them.
    targetFilter: (target) => target.type() === 'browser',
  });
  const closed = new Promise((resolve) => browser.once('disconnected', resolve));
  try {
    return await work({ bridge, isAttended: headed, closed });
  } finally {
    await browser.close();
  }
}
