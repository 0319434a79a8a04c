import { missingPackages } from '../../../scripts/missing-packages';

/** For `skipIf`, with names from scripts/system-packages. In CI the test runs, and fails. */
export function lacks(...packages: string[]) {
  return !process.env.CI && missingPackages().some((name) => packages.includes(name));
}
