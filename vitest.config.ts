import { defineConfig } from 'vitest/config';

/** The browser tests that also run in Firefox. */
const IN_FIREFOX_TOO = [
  'command/cookies',
  'command/crawl',
  'command/interrupt',
  'command/open',
  'command/usage',
  'connection/*',
  'connections',
  'discovery',
  'explore',
  'export-*',
  'firefox',
  'guards',
  'msi-and-upload',
  'privacy',
  'readiness',
  'record-tabs',
  'record-versions',
  'run-control',
  'scope',
  'sign-in',
  'snapshot-content',
];

const BROWSER_TESTS = {
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 90_000, interval: 100 } },
};

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { ...BROWSER_TESTS, name: 'chromium', include: ['test/e2e/**/*.test.ts'] } },
      {
        test: {
          ...BROWSER_TESTS,
          name: 'firefox',
          include: IN_FIREFOX_TOO.map((name) => `test/e2e/${name}.test.ts`),
          env: { DRAGLINE_BROWSER: 'firefox' },
        },
      },
    ],
    // Browser tests spend much of their time waiting, so two files at once suit even two cores.
    maxWorkers: 2,
  },
});
