const MIB = 1024 * 1024;

/** Set well above real use. Past one, the URL is skipped at once with its reason. */
export const LIMITS = {
  bodyBytes: 256 * MIB,
  sitemapBytes: 100 * MIB,
  sitemaps: 5000,
  sitemapUrls: 1_000_000,
  robotsBytes: MIB,
  /** For exploring one page. */
  clicks: 150,
  clicksDeep: 5,
  exploringSeconds: 120,
  redirects: 20,
  urlLength: 8192,
} as const;
