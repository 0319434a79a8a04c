import browser from 'webextension-polyfill';
import type { Run } from '../store/records';

export function versions(): Pick<Run, 'draglineVersion' | 'browserVersion'> {
  return {
    draglineVersion: browser.runtime.getManifest().version,
    browserVersion:
      /(Firefox|Chrome)\/[\d.]+/.exec(navigator.userAgent)?.[0] ?? navigator.userAgent,
  };
}
