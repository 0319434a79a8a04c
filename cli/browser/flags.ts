/** For every browser that the command starts: no first-run screens, no calls home. */
const ALWAYS = [
  '--enable-unsafe-extension-debugging',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-sync',
  '--disable-breakpad',
  '--hide-crash-restore-bubble',
  // A keyring would ask for its password with nobody there. Headed runs must match, or they could
  // not read each other's cookies.
  '--password-store=basic',
  '--use-mock-keychain',
];

/** Chromium builds these parts of its window even when headless, at over half of a start's CPU. */
const UNSEEN_FEATURES = [
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
  'WebUIReloadButton',
  'InitialWebUI',
  'Translate',
  'OptimizationHints',
  'MediaRouter',
];

const HEADLESS = [
  '--headless',
  '--mute-audio',
  '--window-size=1280,900',
  `--disable-features=${UNSEEN_FEATURES.join()}`,
];

export function chromiumFlags({ profile, headed }: { profile: string; headed: boolean }): string[] {
  return [
    ...ALWAYS,
    ...(headed ? [] : HEADLESS),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    `--user-data-dir=${profile}`,
  ];
}

/** For a browser that nobody sees. */
export const COMMAND_FLAGS = [
  '--disable-background-timer-throttling',
  '--disable-renderer-backgrounding',
  '--disable-backgrounding-occluded-windows',
  '--disable-back-forward-cache',
  '--silent-debugger-extension-api',
  // Only the last such flag counts. RenderDocument builds a tab's frame anew for every page.
  `--disable-features=${UNSEEN_FEATURES.join()},RenderDocument`,
];
