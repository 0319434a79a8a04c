import { defineConfig } from 'wxt';
import { MANIFEST_KEY } from './lib/browser/identity';
import { sourceStamp } from './scripts/source-stamp';

/** cfb exports itself only where `require` exists, which it does not in a browser. */
const cfbInBrowsers = {
  name: 'cfb-in-browsers',
  transform: (code: string, id: string) =>
    id.endsWith('/cfb/cfb.js') ? code.replace("typeof require !== 'undefined' && ", '') : undefined,
};

export default defineConfig({
  manifestVersion: 3,
  imports: false,
  modules: ['@wxt-dev/webextension-polyfill'],
  vite: () => ({
    plugins: [cfbInBrowsers],
    define: { __BUILD_STAMP__: JSON.stringify(sourceStamp()) },
  }),
  manifest: {
    name: 'Dragline',
    key: MANIFEST_KEY,
    minimum_chrome_version: '144',
    incognito: 'not_allowed',
    permissions: [
      'alarms',
      'debugger',
      'declarativeNetRequestWithHostAccess',
      'downloads',
      'offscreen',
      'proxy',
      'scripting',
      'sidePanel',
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
  },
});
