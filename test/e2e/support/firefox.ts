import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'puppeteer-core';
import { provideFirefox } from '../../../cli/browser/choose';
import { FIREFOX_ORIGIN, showExtensionPage } from '../../../cli/browser/firefox/bridge-tab';
import { launchFirefox } from '../../../cli/browser/firefox/launch';
import { firefoxPreferences } from '../../../cli/browser/firefox/preferences';
import { FIREFOX_EXTENSION_ID } from '../../../lib/browser/identity';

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
export async function launchTestFirefox({ profile, extension, downloads, trustsAnyCertificate }) {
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
        'browser.sessionhistory.max_total_viewers': -1,
        'dom.script_loader.experimental.navigation_cache': false,
        'layout.frame_rate': -1,
        'network.dns.disablePrefetch': false,
        'network.prefetch-next': true,
        'places.history.enabled': true,
        'layout.throttled_frame_rate': 1,
        'browser.download.folderList': 2,
        'browser.download.dir': downloads,
        'browser.download.alwaysOpenPanel': false,
        'browser.download.panel.shown': true,
        // Starting a process for each tab of each crawl would double the tests' time.
        'dom.ipc.processReuse.unusedGraceMs': 60_000,
        'focusmanager.testmode': true,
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

  /** Runs code in the browser's own window, for what a user does outside any page. */
  async function inWindow(code: string) {
    const { contexts } = await send('browsingContext.getTree', { 'moz:scope': 'chrome' });
    const { result, exceptionDetails } = await send('script.evaluate', {
      expression: `(async () => {
        const { extension } = WebExtensionPolicy.getByID('${FIREFOX_EXTENSION_ID}');
        ${code}
      })()`,
      target: { context: contexts.find(({ url }) => url.endsWith('browser.xhtml')).context },
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result.value;
  }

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
      const { goBack, reload } = page;
      const isOwn = () => page.evaluate((origin) => location.origin === origin, FIREFOX_ORIGIN);
      page.goBack = async () =>
        (await isOwn()) ? page.evaluate(() => history.back()) : goBack.call(page);
      page.reload = async () => {
        if (!(await isOwn())) return reload.call(page);
        await page.evaluate('globalThis.isStale = true; setTimeout(() => location.reload())');
        const isFresh = () => page.evaluate('!globalThis.isStale').catch(() => false);
        while (!(await isFresh())) await sleep(25);
      };
      page.emulateMediaFeatures = async ([{ value }]) => {
        await inWindow(
          `Services.prefs.setIntPref('ui.systemUsesDarkTheme', ${+(value === 'dark')})`,
        );
        const isOn = (value) => matchMedia(`(prefers-color-scheme: ${value})`).matches;
        await page.waitForFunction(isOn, { polling: 20 }, value);
      };
      return page;
    },
  });
  return { browser, bridge, inWindow };
}
