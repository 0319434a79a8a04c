import { provideChromium, provideFirefox } from '../cli/browser/choose';
import { canInstallPackages, installPackages } from '../cli/debian-packages';
import { missingPackages } from './missing-packages';

await provideChromium(console.error);
provideFirefox(console.error);
if (missingPackages().length && canInstallPackages())
  installPackages(missingPackages(), console.error);

const missing = missingPackages().join(' ');
if (missing) {
  console.error(
    `Some tests need programs that are missing. On Debian: sudo apt-get install ${missing}`,
  );
  console.error(process.env.CI ? 'In CI no test may be left out.' : 'Those tests will be skipped.');
  if (process.env.CI) process.exit(1);
}
