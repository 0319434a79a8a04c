import { Bridge } from '../bridge';
import type { Context } from '../context';
import { Failure } from '../failure';
import { chooseBrowser } from './choose';
import { connectControl } from './control-channel';
import { profileOf, startBrowser } from './start';

interface Needs {
  visible?: boolean;
  /** For a sign-in, which comes before the run that would set the proxy. */
  proxy?: string;
}

export interface Session {
  bridge: Bridge;
  /** The browser's own folder. */
  profile: string;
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
  const headed = Boolean(visible || options.headed);
  const executable = await chooseBrowser(options.browser, (text) => terminal.alert(text));
  const profile = profileOf(executable, options.profile);

  const carrier = await connectControl(profile);
  // A scheduled job must not hang on a prompt just because a window happens to be open.
  if (carrier)
    return work({
      bridge: new Bridge(carrier),
      profile,
      isAttended: headed || Boolean(process.stdin.isTTY),
    });

  if (headed && !hasDisplay())
    throw new Failure('There is no display to show the browser on (DISPLAY is not set).');
  const { bridge, closed, close } = await startBrowser({ executable, profile, headed, proxy });
  try {
    return await work({ bridge, profile, isAttended: headed, closed });
  } finally {
    await close();
  }
}
