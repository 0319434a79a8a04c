import { resolve } from 'node:path';
import { defineConfig } from 'wxt';
import { FIREFOX_EXTENSION_ID, MANIFEST_KEY } from './lib/browser/identity';
import { sourceStamp } from './scripts/source-stamp';

/** cfb exports itself only where `require` exists, which it does not in a browser. */
const cfbInBrowsers = {
  name: 'cfb-in-browsers',
  transform: (code: string, id: string) =>
    id.endsWith('/cfb/cfb.js') ? code.replace("typeof require !== 'undefined' && ", '') : undefined,
};

/** libdeflate asks where its module is, which a bundled script cannot say. It loads nothing there. */
const libdeflateInScripts = {
  name: 'libdeflate-in-scripts',
  enforce: 'pre' as const,
  transform: (code: string, id: string) =>
    id.endsWith('/libdeflate.wasm.mjs')
      ? code.replaceAll('import.meta.url', 'location.href')
      : undefined,
};

const CHROMIUM = {
  key: MANIFEST_KEY,
  minimum_chrome_version: '144',
  permissions: ['debugger', 'declarativeNetRequestWithHostAccess', 'offscreen', 'sidePanel'],
};

const FIREFOX = {
  browser_specific_settings: {
    gecko: {
      id: FIREFOX_EXTENSION_ID,
      strict_min_version: '153.0',
      data_collection_permissions: { required: ['none' as const] },
    },
  },
  // Or the button, and the badge that calls the user, would be hidden in a menu.
  action: { default_area: 'navbar' as const },
  permissions: ['webRequestBlocking', 'webRequestFilterResponse'],
};

export default defineConfig({
  manifestVersion: 3,
  imports: false,
  modules: ['@wxt-dev/webextension-polyfill'],
  vite: ({ browser }) => ({
    // package.json names Chromium's back end, for every tool but this build.
    resolve:
      browser === 'firefox' ? { alias: { '#platform': resolve('lib/browser/firefox') } } : {},
    plugins: [cfbInBrowsers, libdeflateInScripts],
    define: { __BUILD_STAMP__: JSON.stringify(sourceStamp()) },
  }),
  manifest: ({ browser }) => ({
    ...(browser === 'firefox' ? FIREFOX : CHROMIUM),
    name: 'Dragline',
    incognito: 'not_allowed',
    permissions: [
      ...(browser === 'firefox' ? FIREFOX : CHROMIUM).permissions,
      'alarms',
      'cookies',
      'downloads',
      'proxy',
      'scripting',
      'storage',
      'tabGroups',
      'tabs',
      'unlimitedStorage',
      'webNavigation',
      'webRequest',
      'webRequestAuthProvider',
    ],
    optional_permissions: ['history'],
    commands: {
      'start-stop': {
        description: 'Start or stop capture',
        suggested_key: { default: 'Alt+Shift+D' },
      },
      'capture-now': { description: 'Capture now', suggested_key: { default: 'Alt+Shift+S' } },
    },
    host_permissions: ['<all_urls>'],
    content_security_policy: {
      extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'",
    },
  }),
});
