import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isSlow = ({ moduleId }: TestSpecification): boolean =>
  /real-(sites|apps)|e2e\/(firefox|command\/)/.test(moduleId);

/** Vitest begins with the largest files. These are small, and would leave one worker busy at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => +isSlow(b) - +isSlow(a));
  }
}

const BROWSER_TESTS = {
  include: ['test/e2e/**/*.test.ts'],
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 90_000, interval: 100 } },
};

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { ...BROWSER_TESTS, name: 'chromium' } },
      { test: { ...BROWSER_TESTS, name: 'firefox', env: { DRAGLINE_BROWSER: 'firefox' } } },
    ],
    // Browser tests spend much of their time waiting, so three files at once suit even two cores.
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
  },
});
