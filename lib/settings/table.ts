import { choice, integer, list, percentOrAuto, seconds, text, toggle } from './kinds';

export type SettingGroup = 'Scope' | 'Discovery' | 'Connection' | 'Prompts' | 'Versions' | 'Export';

interface Description {
  group: SettingGroup;
  label: string;
  help: string;
  /** What Firefox cannot do of it. */
  inFirefox?: string;
  /** Shown without unfolding the rare settings. */
  common?: true;
}

/** Every setting, once. Validation, the forms, the command's flags and the reference read this. */
export const SETTINGS = {
  depth: {
    ...integer(25, 0, 1000),
    group: 'Scope',
    common: true,
    label: 'Depth',
    help: 'Links away from a start URL; 0 is the list alone. Sitemap entries are at depth 1.',
  },
  maxPages: {
    ...integer(50_000, 1, 1_000_000),
    group: 'Scope',
    common: true,
    label: 'Page limit',
    help: 'The run ends when this many are captured. It can be raised and resumed.',
  },
  includeDomain: {
    ...list('domain'),
    group: 'Scope',
    label: 'Further domains',
    help: 'Further domains to follow and capture.',
  },
  subdomains: {
    ...toggle(false),
    group: 'Scope',
    label: 'Follow sub-domains',
    help: "Follow all sub-domains of the start URL's main domain.",
  },
  stayInDirectory: {
    ...toggle(false),
    group: 'Scope',
    common: true,
    label: 'Stay in the directory',
    help: "Stay under the start URL's folder (its virtual directory).",
  },
  exclude: {
    ...list('pattern'),
    group: 'Scope',
    common: true,
    label: 'Exclude',
    help: 'Skip URLs that hold this text or match this /regular expression/.',
  },
  allow: {
    ...list('pattern'),
    group: 'Scope',
    label: 'Allow',
    help: 'Lift the guard for a matching URL, postback target or operation name. Text or /regular expression/.',
  },
  honorRobots: {
    ...toggle(false),
    group: 'Scope',
    label: 'Honor robots.txt',
    help: 'Obey robots.txt rules and crawl delay.',
  },
  followLinks: {
    ...toggle(true),
    group: 'Discovery',
    label: 'Follow links',
    help: 'Anchors, frames, stylesheet links and the rest.',
  },
  submitForms: {
    ...choice('get', ['off', 'get', 'all']),
    group: 'Discovery',
    label: 'Submit forms',
    help: 'Send forms with their default values. "all" sends POST as POST, which can change data.',
  },
  robotsSitemaps: {
    ...toggle(true),
    group: 'Discovery',
    label: 'Sitemaps from robots.txt',
    help: 'Read robots.txt for the sitemaps that it names.',
  },
  sitemap: {
    ...toggle(true),
    group: 'Discovery',
    label: 'Read sitemap.xml',
    help: 'Read /sitemap.xml.',
  },
  detectApis: {
    ...toggle(true),
    group: 'Discovery',
    label: 'Detect APIs',
    help: 'Flag OpenAPI, Swagger and GraphQL definitions.',
  },
  render: {
    ...toggle(true),
    group: 'Discovery',
    label: 'Render pages',
    help: 'Run pages in tabs. Off: read the HTML as served, which is much faster.',
    inFirefox: "off cannot use a password typed into the browser's prompt: put it in the start URL",
  },
  explore: {
    ...toggle(false),
    group: 'Discovery',
    common: true,
    label: 'Explore',
    help: 'Click tabs, menus and script-driven navigation, with writes blocked.',
  },
  concurrency: {
    ...integer(8, 1, 32),
    group: 'Connection',
    label: 'Tabs at once',
    help: 'The most tabs or requests at once.',
  },
  timeout: {
    ...seconds(15, 1, 3600),
    group: 'Connection',
    label: 'Timeout',
    help: 'Seconds for a page. In manual mode, the first page only.',
  },
  timeoutDelay: {
    ...seconds(1, 0, 3600),
    group: 'Connection',
    label: 'Timeout delay',
    help: 'Seconds before that clock starts; never a sleep.',
  },
  retries: {
    ...integer(1, 0, 20),
    group: 'Connection',
    label: 'Retries',
    help: 'Further tries after a time-out or an error status. Never for a POST.',
  },
  delay: {
    ...integer(0, 0, 3_600_000),
    group: 'Connection',
    label: 'Pause between requests',
    help: 'Milliseconds between page requests to one host, across all tabs. Not in manual mode.',
  },
  userAgent: {
    ...text('browser', 'header', ['browser', 'dragline', 'ie', 'netscape', 'none']),
    group: 'Connection',
    label: 'User agent',
    help: '"browser", "dragline", "ie", "netscape", "none", or any other text.',
    inFirefox: "manual capture changes the header only: a page's scripts still see Firefox",
  },
  proxy: {
    ...text('', 'proxy'),
    group: 'Connection',
    label: 'Proxy',
    help: "Address with port. Empty: the browser's own.",
  },
  proxyUser: {
    ...text('', 'header'),
    group: 'Connection',
    label: 'Proxy account',
    help: 'The password comes from its field or from DRAGLINE_PROXY_PASSWORD.',
  },
  proxyPrompt: {
    ...toggle(true),
    group: 'Prompts',
    label: 'Wait at a proxy sign-in',
    help: 'Wait for the user at a proxy sign-in even when dialogs are closed automatically.',
  },
  formPrompt: {
    ...choice('login', ['off', 'login', 'all']),
    group: 'Prompts',
    label: 'Stop at forms',
    help: 'Which forms stop for the user, highlighted in yellow.',
  },
  closeDialogs: {
    ...toggle(true),
    group: 'Prompts',
    label: 'Close dialogs',
    help: 'Dismiss dialogs and pop-ups. Off: wait for the user.',
  },
  duplicates: {
    ...toggle(true),
    group: 'Versions',
    label: 'Duplicates',
    help: 'Manual mode and exploring: capture a URL again when it changes.',
  },
  maxDuplicates: {
    ...integer(500, 1, 100_000),
    group: 'Versions',
    label: 'Most versions of a URL',
    help: 'Once a URL has this many, its further changes are not kept.',
  },
  minDifference: {
    ...percentOrAuto(),
    group: 'Versions',
    label: 'Least difference',
    help: 'Percent that a new version must differ by. "auto": 2 for what a page changes by itself, and any change that follows a click, submit or selection.',
  },
  screenshots: {
    ...choice('manual', ['off', 'manual', 'all']),
    group: 'Versions',
    label: 'Screenshots',
    help: 'Which captures get a full-page screenshot.',
  },
  layout: {
    ...choice('offline', ['offline', 'raw']),
    group: 'Export',
    label: 'ZIP layout',
    help: '"offline": links rewritten, scripts inert. "raw": as captured, for analysis tools.',
  },
} as const satisfies Record<string, Description & Record<string, unknown>>;

export type SettingName = keyof typeof SETTINGS;

export type Settings = {
  -readonly [Name in SettingName]: (typeof SETTINGS)[Name]['default'];
};

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export function flagOf(name: SettingName): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
