import { connect } from 'puppeteer-core';
import { provideFirefox } from '../../../cli/browser/choose';
import { FIREFOX_ORIGIN, showExtensionPage } from '../../../cli/browser/firefox/bridge-tab';
import { launchFirefox } from '../../../cli/browser/firefox/launch';
import { firefoxPreferences } from '../../../cli/browser/firefox/preferences';

/** Which of the two Vitest projects this is. */
export const IN_FIREFOX = process.env.DRAGLINE_BROWSER === 'firefox';

/** Every name and address is this machine, and Firefox's own services are not asked for. */
export const FIREFOX_LOOPBACK_ONLY = {
  'network.dns.forceResolve': '127.0.0.1',
  'network.trr.mode': 5,
  'network.dns.native_https_query': false,
  'network.proxy.no_proxies_on': '',
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
};

/** Starts headless Firefox as the command does, with Puppeteer holding its one session. */
export async function launchTestFirefox({ profile, extension, preferences, trustsAnyCertificate }) {
  let browser;
  const { bridge, child, send, close } = await launchFirefox(
    {
      executable: provideFirefox(console.error),
      extension,
      profile,
      headed: false,
      preferences: {
        ...firefoxPreferences({ headed: false }),
        ...FIREFOX_LOOPBACK_ONLY,
        // As users have it.
        'places.history.enabled': true,
        ...preferences,
      },
    },
    async (endpoint) => {
      browser = await connect({
        browserWSEndpoint: `${endpoint}/session`,
        protocol: 'webDriverBiDi',
        acceptInsecureCerts: trustsAnyCertificate,
        defaultViewport: null,
        networkEnabled: false,
        protocolTimeout: 0,
      });
      return async (method, params) => (await browser.connection.send(method, params)).result;
    },
  );

  const newPage = browser.newPage.bind(browser);
  Object.assign(browser, {
    close,
    process: () => child,
    /** Puppeteer would wait in vain for the load of an extension's page. */
    async newPage(options) {
      const page = await newPage(options);
      const goto = page.goto.bind(page);
      page.goto = (url, ...rest) =>
        url.startsWith(FIREFOX_ORIGIN)
          ? showExtensionPage(send, page.mainFrame()._id, url)
          : goto(url, ...rest);
      return page;
    },
  });
  return { browser, bridge };
}
