import { join, resolve } from 'node:path';
import { InputError } from '../../lib/protocol/input-error';
import { canInstallPackages, installPackages } from '../debian-packages';
import { Failure } from '../failure';
import { dataFolder } from '../folders';
import { findChromium, findFirefox, findOnPath, isProgram } from './find';

type Say = (text: string) => void;

/** Google's Chrome for Testing, downloaded once into the user's data folder. */
async function downloadedChrome(say: Say): Promise<string> {
  const { Browser, detectBrowserPlatform, getInstalledBrowsers, install, resolveBuildId } =
    await import('@puppeteer/browsers');
  const cacheDir = join(dataFolder(), 'browsers');
  const earlier = (await getInstalledBrowsers({ cacheDir })).find(({ executablePath }) =>
    isProgram(executablePath),
  );
  if (earlier) return earlier.executablePath;

  say(`No Chromium, Chrome or Edge was found. Downloading Chrome for Testing into ${cacheDir}.`);
  try {
    const platform = detectBrowserPlatform();
    if (!platform) throw new Error('there is none for this system');
    const buildId = await resolveBuildId(Browser.CHROME, platform, 'stable');
    return (await install({ browser: Browser.CHROME, buildId, cacheDir })).executablePath;
  } catch (error) {
    throw new Failure(
      `Could not download a browser (${(error as Error).message}). Install Chromium, or give --browser PATH.`,
    );
  }
}

/** An installed browser; failing that, Debian's package when root, or else a download. */
export async function provideChromium(say: Say): Promise<string> {
  if (!findChromium() && canInstallPackages()) installPackages(['chromium'], say);
  return findChromium() ?? downloadedChrome(say);
}

/** An installed Firefox; failing that, Debian's package when root. */
export function provideFirefox(say: Say): string {
  if (!findFirefox() && canInstallPackages()) installPackages(['firefox-esr'], say);
  const program = findFirefox();
  if (!program) throw new Failure('No Firefox was found. Install it, or give --browser PATH.');
  return program;
}

/** The program that --browser names. */
export async function chooseBrowser(choice: string, say: Say): Promise<string> {
  if (choice === 'chromium') return provideChromium(say);
  if (choice === 'firefox') return provideFirefox(say);
  const program = isProgram(choice) ? resolve(choice) : findOnPath(choice);
  if (!program)
    throw new InputError(
      `--browser must be "chromium", "firefox" or the path of a program, not "${choice}".`,
    );
  return program;
}
