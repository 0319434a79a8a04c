import { FIREFOX_EXTENSION_ID } from '../../../lib/browser/identity';
import { parseProxy } from '../../../lib/crawl/connection/proxy-address';

export type Preferences = Record<string, string | number | boolean>;

/** Firefox files IndexedDB under this name, which it would otherwise draw anew at each install. */
export const FIREFOX_UUID = '6d1c1f0e-5b7a-4c39-9a52-0d7a611e0e5f';

const ALWAYS: Preferences = {
  // Those are for testing, and turn off defences that a signed-in user needs.
  'remote.prefs.recommended': false,
  // The extension is installed for one start at a time. What it stored must stay.
  'extensions.webextensions.uuids': JSON.stringify({ [FIREFOX_EXTENSION_ID]: FIREFOX_UUID }),
  'extensions.webextensions.keepUuidOnUninstall': true,
  'extensions.webextensions.keepStorageOnUninstall': true,
  'network.proxy.allow_hijacking_localhost': true,
  'network.proxy.failover_direct': false,
  // Sites keep processes of their own. These are for empty tabs and the browser's own pages.
  'dom.ipc.processCount': 1,
  'dom.ipc.keepProcessesAlive.web': 1,
  'browser.tabs.remote.separatePrivilegedContentProcess': false,

  // No first-run screens, and nothing restored.
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.startup.page': 0,
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.newtab.preload': false,
  'browser.sessionstore.resume_from_crash': false,
  'termsofuse.bypassNotification': true,
  'toolkit.startup.max_resumed_crashes': -1,

  // No calls home.
  'app.normandy.enabled': false,
  'app.update.auto': false,
  'browser.newtabpage.activity-stream.feeds.system.topstories': false,
  'browser.newtabpage.activity-stream.feeds.system.topsites': false,
  'browser.region.network.url': '',
  'browser.search.update': false,
  'browser.topsites.contile.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'telemetry.fog.test.localhost_port': -1,
};

/** Services of the window, which only cost time where nobody sees it. On again when it is shown. */
const FOR_A_USER = [
  'browser.backup.enabled',
  'browser.chrome.site_icons',
  'browser.ml.enable',
  'browser.places.interactions.enabled',
  'browser.safebrowsing.blockedURIs.enabled',
  'browser.safebrowsing.downloads.enabled',
  'browser.safebrowsing.malware.enabled',
  'browser.safebrowsing.phishing.enabled',
  'browser.translations.enable',
  'dom.ipc.processPrelaunch.enabled',
  'dom.ipc.processPriorityManager.enabled',
  'extensions.formautofill.addresses.enabled',
  'extensions.formautofill.creditCards.enabled',
  'layout.css.visited_links_enabled',
  'network.process.enabled',
  'places.history.enabled',
  'reader.parse-on-load.enabled',
  'signon.rememberSignons',
  'toolkit.cosmeticAnimations.enabled',
];

/** The values for a window that is shown, which are Firefox's own, and for one that is not. */
const SHOWN_OR_NOT = {
  'browser.pagethumbnails.capturing_disabled': [false, true],
  'browser.sessionhistory.max_total_viewers': [-1, 0],
  'browser.sessionstore.disable_platform_collection': [false, true],
  // Or each page requests and compiles all its scripts again.
  'dom.script_loader.experimental.navigation_cache': [false, true],
  // Only the window itself is drawn at this rate: crawl tabs are hidden.
  'layout.frame_rate': [-1, 2],
  // At one frame a second, each hidden page idles for most of a second as it loads.
  'layout.throttled_frame_rate': [1, 60],
  'network.dns.disablePrefetch': [false, true],
  // Or a page that is linked as the next is read twice.
  'network.prefetch-next': [true, false],
} as const;

function proxyPreferences(setting = ''): Preferences {
  const proxy = parseProxy(setting);
  // 5 is the system's setting.
  if (!proxy) return { 'network.proxy.type': 5 };
  const word = { http: 'PROXY', https: 'HTTPS', socks4: 'SOCKS4', socks5: 'SOCKS5' }[proxy.scheme];
  const script = `function FindProxyForURL() { return "${word} ${proxy.host}:${proxy.port}"; }`;
  return {
    'network.proxy.type': 2,
    'network.proxy.autoconfig_url': `data:text/plain,${encodeURIComponent(script)}`,
  };
}

/** Firefox keeps what it once read, so each start names every preference. */
export function firefoxPreferences({
  headed,
  proxy,
}: {
  headed: boolean;
  proxy?: string;
}): Preferences {
  return {
    ...ALWAYS,
    ...Object.fromEntries(FOR_A_USER.map((name) => [name, headed])),
    ...Object.fromEntries(
      Object.entries(SHOWN_OR_NOT).map(([name, [shown, not]]) => [name, headed ? shown : not]),
    ),
    ...proxyPreferences(proxy),
  };
}

/** The text of a profile's user.js. */
export function preferencesFile(preferences: Preferences): string {
  return Object.entries(preferences)
    .map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`)
    .join('');
}
