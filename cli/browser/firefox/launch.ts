import { Bridge } from '../../bridge';
import { Failure } from '../../failure';
import { openSession, type Send } from './bidi';
import { openBridgeTab } from './bridge-tab';
import { type FirefoxOptions, type FirefoxProcess, startFirefox } from './process';

export interface Firefox extends FirefoxProcess {
  bridge: Bridge;
  send: Send;
  close(): Promise<void>;
}

/** Starts Firefox on the profile, with this build of the extension running in it. */
export async function launchFirefox(
  options: FirefoxOptions & { extension: string },
  connect = openSession,
): Promise<Firefox> {
  const firefox = await startFirefox(options);
  try {
    const send = await connect(firefox.endpoint);
    await send('webExtension.install', {
      extensionData: { type: 'path', path: options.extension },
    });
    const bridge = new Bridge(await openBridgeTab(send));
    const close = async (): Promise<void> => {
      send('browser.close', {}).catch(() => {});
      await firefox.exited;
    };
    return { ...firefox, bridge, send, close };
  } catch (error) {
    firefox.child.kill();
    throw new Failure(
      `${options.executable} did not load the extension: ${(error as Error).message}`,
    );
  }
}
